package console

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/settings"
)

func (h *Handler) userPage(c echo.Context, id int64) error {
	user, err := h.Accounts.User(ctx(c), actor(c), id)
	if err != nil {
		return err
	}
	tokens, err := h.Accounts.TokensOf(ctx(c), actor(c), id)
	if err != nil {
		return err
	}
	users, err := h.Accounts.AllUsers(ctx(c), actor(c))
	if err != nil {
		return err
	}
	return h.render(c, settings.User(settings.UserProps{User: user, Tokens: tokens, Users: users}))
}

// readHandovers returns the tokens for which the form names a new owner.
func readHandovers(c echo.Context) (handovers []account.Handover, err error) {
	for _, field := range slices.Sorted(maps.Keys(c.Request().PostForm)) {
		token, found := strings.CutPrefix(field, settings.HandoverFieldPrefix)
		if !found || c.FormValue(field) == "" {
			continue
		}
		var handover account.Handover
		if handover.TokenID, err = strconv.ParseInt(token, 10, 64); err != nil {
			return nil, models.NotFound("There is no such token.")
		}
		if handover.OwnerID, err = route.Int(c, field); err != nil {
			return nil, err
		}
		handovers = append(handovers, handover)
	}
	return handovers, nil
}

func (h *Handler) changeUserRole(c echo.Context, id int64) error {
	handovers, err := readHandovers(c)
	if err != nil {
		return err
	}
	user, err := h.Accounts.ChangeRole(ctx(c), actor(c), id, account.Role(c.FormValue("role")), handovers...)
	if err != nil {
		return h.refuse(c, err, route.WithID("id", h.userPage))
	}
	next := usersAddress
	if id == actor(c).UserID && !user.Role.Grants(account.ManageAccess) {
		next = "/"
	}
	return h.redirect(c, next, i18n.T("%s has the %s role.", user.Username, user.Role.Label()))
}

func (h *Handler) resetUserPassword(c echo.Context, id int64) error {
	if err := h.Accounts.ResetPassword(ctx(c), actor(c), id, c.FormValue("password")); err != nil {
		return h.refuse(c, err, route.WithID("id", h.userPage))
	}
	return h.redirect(c, usersAddress, i18n.T("The password is reset, and that user is signed out."))
}

func (h *Handler) removeUser(c echo.Context, id int64) error {
	handovers, err := readHandovers(c)
	if err != nil {
		return err
	}
	if err := h.Accounts.RemoveUser(ctx(c), actor(c), id, handovers...); err != nil {
		return h.refuse(c, err, route.WithID("id", h.userPage))
	}
	return h.redirect(c, usersAddress, i18n.T("The user is removed."))
}
