package console

import (
	"fmt"
	"slices"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/parts"
	"example.com/sluice/views/subscribers"
)

// openSubscribers leads to the subscribers of the first real bot, or else the sandbox's.
func (h *Handler) openSubscribers(c echo.Context) error {
	bots, err := h.Bots.List(ctx(c), actor(c))
	if err != nil {
		return err
	}
	if len(bots) == 0 {
		return h.render(c, subscribers.WithoutBots())
	}
	first := bots[max(0, slices.IndexFunc(bots, func(b bot.Bot) bool { return !b.Sandbox && !b.Disconnected() }))]
	return h.redirect(c, fmt.Sprintf("/bots/%d/subscribers", first.ID), i18n.Text{})
}

func (h *Handler) audienceScope(c echo.Context) (scope parts.AudienceScope, err error) {
	botID, err := route.ID(c, "bot")
	if err != nil {
		return scope, err
	}
	if scope.Bot, err = h.Bots.Get(ctx(c), actor(c), botID); err != nil {
		return scope, err
	}
	if scope.Topics, err = h.Bots.Topics(ctx(c), actor(c), botID); err != nil {
		return scope, err
	}
	scope.Bots, err = h.Bots.List(ctx(c), actor(c))
	return scope, err
}

func (h *Handler) listSubscribers(c echo.Context) error {
	scope, err := h.audienceScope(c)
	if err != nil {
		return err
	}
	request, err := route.Page(c)
	if err != nil {
		return err
	}
	props := subscribers.ListProps{Scope: scope, Filter: audienceio.Selection(c).Filter}
	page := func(c echo.Context) error { return h.render(c, subscribers.List(props)) }
	if props.Page, err = h.Subscribers.List(ctx(c), actor(c), scope.Bot.ID, props.Filter, request); err != nil {
		return h.refuse(c, err, page)
	}
	return page(c)
}

func (h *Handler) countSubscribers(c echo.Context) error {
	botID, err := route.ID(c, "bot")
	if err != nil {
		return err
	}
	totals, err := h.Subscribers.Totals(ctx(c), actor(c), botID)
	if err != nil {
		return err
	}
	return h.render(c, subscribers.Totals(&totals))
}

func (h *Handler) exportSubscribers(c echo.Context) error {
	return audienceio.SendSubscribers(c, h.Subscribers, h.Audience, audienceio.Selection(c))
}
