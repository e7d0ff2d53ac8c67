package console

import (
	"fmt"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
	"example.com/sluice/views"
)

func (h *Handler) userPage(c echo.Context, id int64) error {
	user, err := h.Accounts.User(ctx(c), actor(c), id)
	if err != nil {
		return err
	}
	return h.render(c, views.User(user))
}

func (h *Handler) changeUserRole(c echo.Context, id int64) error {
	user, err := h.Accounts.ChangeRole(ctx(c), actor(c), id, account.Role(c.FormValue("role")))
	if err != nil {
		return h.refuse(c, err, route.WithID("id", h.userPage))
	}
	next := usersAddress
	if id == actor(c).UserID && user.Role != account.Admin {
		next = "/"
	}
	return h.redirect(c, next, fmt.Sprintf("%s has the %s role.", user.Username, user.Role))
}

func (h *Handler) resetUserPassword(c echo.Context, id int64) error {
	if err := h.Accounts.ResetPassword(ctx(c), actor(c), id, c.FormValue("password")); err != nil {
		return h.refuse(c, err, route.WithID("id", h.userPage))
	}
	return h.redirect(c, usersAddress, "The password is reset, and that user is signed out.")
}

func (h *Handler) removeUser(c echo.Context, id int64) error {
	if err := h.Accounts.RemoveUser(ctx(c), actor(c), id); err != nil {
		return h.refuse(c, err, route.WithID("id", h.userPage))
	}
	return h.redirect(c, usersAddress, "The user is removed.")
}
