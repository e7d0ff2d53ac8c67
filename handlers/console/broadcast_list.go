package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/models/broadcast"
	"example.com/sluice/views/broadcasts"
)

func (h *Handler) broadcastsPage(c echo.Context) error {
	filter, page, err := filteredTablePage[broadcast.Filter](c)
	if err != nil {
		return err
	}
	listed, err := h.Broadcasts.List(ctx(c), actor(c), filter, page)
	if err != nil {
		return err
	}
	bots, err := h.Bots.List(ctx(c), actor(c))
	if err != nil {
		return err
	}
	return h.render(c, broadcasts.List(broadcasts.ListProps{Broadcasts: listed, Filter: filter, Bots: bots}))
}
