package console

import (
	"time"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/views"
)

func (h *Handler) goOnWithBot(c echo.Context, botID int64) error {
	since, err := time.Parse(time.RFC3339Nano, c.FormValue("since"))
	if err != nil {
		return h.refuse(c, models.Conflict("The form does not say which wait it is about. Read the reason, and choose again."), h.showBot)
	}
	b, err := h.Bots.GoOn(ctx(c), actor(c), botID, bot.SeenHold{Cause: bot.HoldCause(c.FormValue("cause")), Since: &since})
	if err != nil {
		return h.refuse(c, err, h.showBot)
	}
	return h.redirect(c, views.BotURL(botID, ""), "You chose to go on with "+b.Handle()+".")
}
