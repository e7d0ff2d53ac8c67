package console

import (
	"slices"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models"
	"example.com/sluice/models/outbox"
	"example.com/sluice/views/delivery"
)

func (h *Handler) reviewPage(c echo.Context) error {
	groups, err := h.Outbox.ReviewGroups(ctx(c), actor(c))
	if err != nil {
		return err
	}
	decided, err := h.Outbox.DecidedGroups(ctx(c), actor(c))
	if err != nil {
		return err
	}
	request, err := tablePage(c)
	if err != nil {
		return err
	}
	page, err := models.PageOf(request, decided)
	if err != nil {
		return err
	}
	return h.render(c, delivery.Review(groups, page))
}

func (h *Handler) reviewCasesPage(c echo.Context) error {
	selection, page, err := filteredTablePage[outbox.Selection](c)
	if err != nil {
		return err
	}
	cases, err := h.Outbox.Cases(ctx(c), actor(c), selection, page)
	if err == nil && len(cases.Items) == 0 && page.After != "" {
		// Everything on the last page has been decided, so show the first.
		page.After = ""
		cases, err = h.Outbox.Cases(ctx(c), actor(c), selection, page)
	}
	if err != nil {
		return err
	}
	p, shown := delivery.ReviewCasesProps{Cases: cases, Asked: selection, After: page.After}, cases.Selection
	if shown.BroadcastID != 0 {
		if p.Broadcast, err = h.Broadcasts.Get(ctx(c), actor(c), shown.BroadcastID); err != nil {
			return err
		}
	}
	if p.Decided, err = h.Outbox.DecidedGroups(ctx(c), actor(c)); err != nil {
		return err
	}
	p.Decided = slices.DeleteFunc(p.Decided, func(g outbox.ReviewGroup) bool {
		return g.BotID != shown.BotID || g.BroadcastID != shown.BroadcastID || g.Kind != shown.Kind || g.Reason == shown.Reason
	})
	return h.render(c, delivery.ReviewCases(p))
}
