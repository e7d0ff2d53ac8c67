package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/models/account"
	"example.com/sluice/views"
)

func (h *Handler) accountPage(c echo.Context) error { return h.render(c, views.Account()) }

func (h *Handler) changeOwnPassword(c echo.Context) error {
	session, err := h.Accounts.ChangePassword(ctx(c), actor(c), account.PasswordChange{
		Current: c.FormValue("current_password"), New: c.FormValue("password"), Address: c.RealIP(),
	})
	if err != nil {
		return h.refuse(c, err, h.accountPage)
	}
	h.keepSession(c, session)
	return h.redirect(c, "/account", "Your password is changed, and you are signed out everywhere else.")
}
