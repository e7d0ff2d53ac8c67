package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/subscriber"
)

// selection reads the list's filter from the query, where include and exclude are rules as JSON.
func selection(c echo.Context) (audience.Selection, error) {
	sel := audienceio.Selection(c)
	include, includeErr := queriedRules(c, "include")
	exclude, excludeErr := queriedRules(c, "exclude")
	sel.Include, sel.Exclude = append(sel.Include, include...), exclude
	return sel, cmp.Or(includeErr, excludeErr)
}

func queriedRules(c echo.Context, name string) (rules []audience.Rule, err error) {
	if !c.QueryParams().Has(name) {
		return nil, nil
	}
	text := bytes.TrimSpace([]byte(c.QueryParam(name)))
	if !utf8.Valid(text) || !json.Valid(text) || text[0] != '[' {
		return nil, models.Invalid(name, `The query parameter %q takes a JSON array of rules, such as [{"kind": "tag", "values": ["vip"]}].`, name)
	}
	if err := models.CheckJSONShape(text, models.MaxTextBytes); err != nil {
		return nil, err
	}
	err = decodeInto(text, &rules)
	return rules, err
}

func (h *Handler) listSubscribers(c echo.Context) error {
	botID, err := route.ID(c, "bot")
	if err != nil {
		return err
	}
	sel, err := selection(c)
	if err != nil {
		return err
	}
	filter, err := h.Audience.ListFilter(ctx(c), actor(c), botID, sel)
	if err != nil {
		return err
	}
	if filter.UpdatedSince != "" {
		return pageOf(c, "bot", func(ctx context.Context, actor account.Actor, botID int64, page models.PageRequest) (subscriber.ChangedPage, error) {
			return h.Subscribers.ListChanged(ctx, actor, botID, filter, page)
		})
	}
	return pageOf(c, "bot", func(ctx context.Context, actor account.Actor, botID int64, page models.PageRequest) (models.Page[subscriber.Subscriber], error) {
		return h.Subscribers.List(ctx, actor, botID, filter, page)
	})
}

func (h *Handler) countMatches(c echo.Context) error {
	botID, err := route.ID(c, "bot")
	if err != nil {
		return err
	}
	sel, err := selection(c)
	if err != nil {
		return err
	}
	chats, err := h.Audience.CountSelection(ctx(c), actor(c), botID, sel)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, map[string]int64{"chats": chats})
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
	return c.JSON(http.StatusOK, totals)
}

func (h *Handler) exportSubscribers(c echo.Context) error {
	sel, err := selection(c)
	if err != nil {
		return err
	}
	return audienceio.SendSubscribers(c, h.Subscribers, h.Audience, sel)
}

// pageOf answers with a page of a list that belongs to the thing named in the path.
func pageOf[Page any](c echo.Context, param string, list func(context.Context, account.Actor, int64, models.PageRequest) (Page, error)) error {
	id, err := route.ID(c, param)
	if err != nil {
		return err
	}
	request, err := route.Page(c)
	if err != nil {
		return err
	}
	page, err := list(ctx(c), actor(c), id, request)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, page)
}
