package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/bots"
	"example.com/sluice/views/parts"
)

func (h *Handler) showBotConnect(c echo.Context) error {
	return h.render(c, bots.Connect(h.modeProps(c, "")))
}

func (h *Handler) connectBot(c echo.Context) error {
	b, err := h.Connections.Connect(ctx(c), actor(c), bot.Connection{Token: c.FormValue("token"), UpdateChoice: updateChoice(c)})
	if fromHTMX(c) && models.CodeOf(err) == models.CodeUnavailable {
		return err // htmx draws no form for a 503, but shows its words.
	}
	if err != nil {
		return h.refuse(c, err, h.showBotConnect)
	}
	topics, err := h.Bots.Topics(ctx(c), actor(c), b.ID)
	if err != nil {
		return err
	}
	if len(topics) > 0 {
		return h.redirect(c, parts.BotURL(b.ID, ""), i18n.T("%s is connected again, with its subscribers and settings.", b.Handle()))
	}
	return h.redirect(c, parts.BotURL(b.ID, ""), i18n.T("%s is connected. Next, add a topic and a test account.", b.Handle()))
}
