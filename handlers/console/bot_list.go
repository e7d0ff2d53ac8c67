package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/views"
)

func (h *Handler) listBots(c echo.Context) error {
	request, err := route.Page(c)
	if err != nil {
		return err
	}
	bots, err := h.Bots.Page(ctx(c), actor(c), request)
	if err != nil {
		return err
	}
	props := views.BotsProps{Next: bots.Next}
	for _, b := range bots.Items {
		gate, err := h.Outbox.Gate(ctx(c), actor(c), b.ID)
		if err != nil {
			return err
		}
		props.Rows = append(props.Rows, views.BotRow{Bot: b, Gate: gate})
	}
	return h.render(c, views.Bots(props))
}
