package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/settings"
)

const usersAddress = "/settings/users"

func (h *Handler) usersPage(c echo.Context) error {
	page, err := route.Page(c)
	if err != nil {
		return err
	}
	users, err := h.Accounts.Users(ctx(c), actor(c), page)
	if err != nil {
		return err
	}
	return h.render(c, settings.Users(users))
}

func (h *Handler) createUser(c echo.Context) error {
	user, err := h.Accounts.CreateUser(ctx(c), actor(c), account.NewUser{
		Username: c.FormValue("username"), Password: c.FormValue("password"), Role: account.Role(c.FormValue("role")),
	})
	if err != nil {
		return h.refuse(c, err, h.usersPage)
	}
	return h.redirect(c, usersAddress, i18n.T("%s can now sign in.", user.Username))
}
