package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/parts"
)

func (h *Handler) holdBotAgain(c echo.Context, botID int64) error {
	b, err := h.Bots.HoldAgain(ctx(c), actor(c), botID)
	if err != nil {
		return h.refuse(c, err, h.showBot)
	}
	return h.redirect(c, parts.BotURL(botID, ""), i18n.T("The broadcasts of %s wait whenever its updates fail.", b.Handle()))
}

func (h *Handler) goOnWithBot(c echo.Context, botID int64) error {
	b, err := h.Bots.GoOn(ctx(c), actor(c), botID, bot.HoldCause(c.FormValue("cause")))
	if err != nil {
		return h.refuse(c, err, h.showBot)
	}
	return h.redirect(c, parts.BotURL(botID, ""), i18n.T("You chose to go on with %s.", b.Handle()))
}
