package console

import (
	"cmp"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/views/broadcasts"
)

const rowsPerPage = 25

func (h *Handler) broadcastsPage(c echo.Context) error {
	filter, page, err := route.Filtered[broadcast.Filter](c)
	if err != nil {
		return err
	}
	page.Limit = cmp.Or(page.Limit, rowsPerPage)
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
