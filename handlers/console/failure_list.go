package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/views/delivery"
)

func (h *Handler) showFailures(c echo.Context) error {
	filter, _, err := route.Filtered[broadcast.FailureFilter](c)
	if err != nil {
		return err
	}
	props := delivery.FailuresProps{BotID: filter.BotID}
	if props.Failures, err = h.Broadcasts.Failures(ctx(c), actor(c), filter); err != nil {
		return err
	}
	if props.Bots, err = h.Bots.List(ctx(c), actor(c)); err != nil {
		return err
	}
	return h.render(c, delivery.Failures(props))
}
