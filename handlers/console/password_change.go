package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/settings"
)

func (h *Handler) accountPage(c echo.Context) error { return h.render(c, settings.Account()) }

func (h *Handler) changeOwnPassword(c echo.Context) error {
	change := account.PasswordChange{Current: c.FormValue("current_password"), New: c.FormValue("password"), From: place(c)}
	session, err := h.Accounts.ChangePassword(ctx(c), actor(c), change)
	if err != nil {
		return h.refuse(c, err, h.accountPage)
	}
	h.keepSession(c, session, change.From)
	return h.redirect(c, "/account", i18n.T("Your password is changed, and you are signed out everywhere else."))
}
