package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/models/i18n"
)

func (h *Handler) signOut(c echo.Context) error {
	if err := h.Accounts.SignOut(ctx(c), actor(c), cookie(c, sessionCookie)); err != nil {
		return err
	}
	h.setCookie(c, sessionCookie, "", expireNow)
	return h.redirect(c, "/sign-in", i18n.T("You are signed out."))
}
