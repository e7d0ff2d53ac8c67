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

func (h *Handler) listSubscribers(c echo.Context) (err error) {
	props := subscribers.ListProps{Selection: audienceio.Selection(c), After: c.QueryParam("after")}
	if props.Scope, err = h.audienceScope(c); err != nil {
		return err
	}
	if props.Editor, err = h.ruleEditor(c, props.Scope.Bot.ID); err != nil {
		return err
	}
	page := func(c echo.Context) error { return h.render(c, subscribers.List(props)) }
	// With rules the page only checks them, and asks listMatches afterwards.
	sel, err := h.Audience.Select(ctx(c), actor(c), props.Scope.Bot.ID, props.Selection)
	if err == nil {
		if props.Selection = sel; !sel.HasRules() {
			err = h.readMatches(c, &props)
		}
	}
	if props.Refused = err != nil; props.Refused {
		return h.refuse(c, err, page)
	}
	return page(c)
}

func (h *Handler) listMatches(c echo.Context) (err error) {
	props := subscribers.ListProps{Selection: audienceio.Selection(c), After: c.QueryParam("after")}
	if props.Scope, err = h.audienceScope(c); err != nil {
		return err
	}
	if err := h.readMatches(c, &props); err != nil {
		return err
	}
	return h.render(c, subscribers.Matches(props))
}

func (h *Handler) readMatches(c echo.Context, props *subscribers.ListProps) error {
	request, err := route.Page(c)
	if err != nil {
		return err
	}
	filter, err := h.Audience.ListFilter(ctx(c), actor(c), props.Scope.Bot.ID, props.Selection)
	if err != nil {
		return err
	}
	props.Page, err = h.Subscribers.List(ctx(c), actor(c), props.Scope.Bot.ID, filter, request)
	return err
}

func (h *Handler) countMatches(c echo.Context) error {
	botID, err := route.ID(c, "bot")
	if err != nil {
		return err
	}
	chats, err := h.Audience.CountSelection(ctx(c), actor(c), botID, audienceio.Selection(c))
	if err != nil {
		return err
	}
	return h.render(c, subscribers.MatchCount(chats))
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
