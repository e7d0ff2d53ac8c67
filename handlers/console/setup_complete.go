package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/models/i18n"
	"example.com/sluice/views/entrance"
)

func (h *Handler) setupPage(c echo.Context) error {
	if err := h.Accounts.CheckSetupToken(ctx(c), c.Param("token")); err != nil {
		return err
	}
	return h.render(c, entrance.Setup(c.Request().URL.Path))
}

func (h *Handler) completeSetup(c echo.Context) error {
	first := readAttempt(c)
	session, err := h.Accounts.CompleteSetup(ctx(c), c.Param("token"), first)
	if err != nil {
		return h.refuse(c, err, h.setupPage)
	}
	h.keepSession(c, session, first.From)
	return h.redirect(c, "/", i18n.T("Your admin account is ready."))
}
