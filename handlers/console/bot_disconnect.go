package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/models/i18n"
	"example.com/sluice/views/parts"
)

func (h *Handler) disconnectBot(c echo.Context, botID int64) error {
	b, leftBehind, err := h.Connections.Disconnect(ctx(c), actor(c), botID)
	if err != nil {
		return h.refuse(c, err, h.showBotSettings)
	}
	return h.redirect(c, parts.BotURL(botID, ""), i18n.Sentences(i18n.T("%s is disconnected.", b.Handle()), leftBehind))
}
