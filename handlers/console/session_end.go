package console

import (
	"github.com/labstack/echo/v4"
)

func (h *Handler) signOut(c echo.Context) error {
	if err := h.Accounts.SignOut(ctx(c), actor(c), cookie(c, sessionCookie)); err != nil {
		return err
	}
	h.setCookie(c, sessionCookie, "", expireNow)
	return h.redirect(c, "/sign-in", "You are signed out.")
}
