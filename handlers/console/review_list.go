package console

import (
	"cmp"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/outbox"
	"example.com/sluice/views"
)

func (h *Handler) reviewPage(c echo.Context) error {
	groups, err := h.Outbox.ReviewGroups(ctx(c), actor(c))
	if err != nil {
		return err
	}
	return h.render(c, views.Review(groups))
}

func (h *Handler) reviewCasesPage(c echo.Context) error {
	selection, page, err := route.Filtered[outbox.Selection](c)
	if err != nil {
		return err
	}
	page.Limit = cmp.Or(page.Limit, rowsPerPage)
	p := views.ReviewCasesProps{Selection: selection}
	if p.Cases, err = h.Outbox.Cases(ctx(c), actor(c), selection, page); err != nil {
		return err
	}
	if p.Count, err = h.Outbox.CountCases(ctx(c), actor(c), selection); err != nil {
		return err
	}
	broadcastID := selection.BroadcastID
	if len(p.Cases.Items) > 0 {
		broadcastID = p.Cases.Items[0].BroadcastID
	}
	if broadcastID != 0 {
		if p.Broadcast, err = h.Broadcasts.Get(ctx(c), actor(c), broadcastID); err != nil {
			return err
		}
	}
	return h.render(c, views.ReviewCases(p))
}
