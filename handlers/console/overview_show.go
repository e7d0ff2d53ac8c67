package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/models"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/views/overview"
)

func (h *Handler) overviewPage(c echo.Context) error {
	const recentShown = 8
	bots, err := h.Bots.List(ctx(c), actor(c))
	if err != nil {
		return err
	}
	var p overview.Props
	for _, sender := range bots {
		gate, err := h.Lanes.Gate(ctx(c), actor(c), sender.ID)
		if err != nil {
			return err
		}
		p.Bots = append(p.Bots, overview.Bot{Bot: sender, Gate: gate})
	}
	if p.Live, err = h.Broadcasts.Live(ctx(c), actor(c)); err != nil {
		return err
	}
	if p.Review, err = h.Outbox.ReviewGroups(ctx(c), actor(c)); err != nil {
		return err
	}
	if p.Unread, err = h.unreadCount(c); err != nil {
		return err
	}
	awaiting, err := h.Broadcasts.List(ctx(c), actor(c), broadcast.Filter{AwaitingApproval: true}, models.PageRequest{})
	if err != nil {
		return err
	}
	recent, err := h.Broadcasts.List(ctx(c), actor(c), broadcast.Filter{}, models.PageRequest{Limit: recentShown})
	if err != nil {
		return err
	}
	p.AwaitingApproval, p.Recent = awaiting.Items, recent.Items
	return h.render(c, overview.Page(p))
}
