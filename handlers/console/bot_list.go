package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/views/bots"
)

func (h *Handler) listBots(c echo.Context) error {
	request, err := route.Page(c)
	if err != nil {
		return err
	}
	listed, err := h.Bots.Page(ctx(c), actor(c), request)
	if err != nil {
		return err
	}
	props := bots.ListProps{Next: listed.Next}
	for _, b := range listed.Items {
		gate, err := h.Lanes.Gate(ctx(c), actor(c), b.ID)
		if err != nil {
			return err
		}
		props.Rows = append(props.Rows, bots.Row{Bot: b, Gate: gate})
	}
	return h.render(c, bots.List(props))
}
