package api

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/subscriber"
)

func (h *Handler) listSubscribers(c echo.Context) error {
	filter := audienceio.Filter(c)
	if filter.UpdatedSince != "" {
		return pageOf(c, "bot", func(ctx context.Context, actor account.Actor, botID int64, page models.PageRequest) (subscriber.ChangedPage, error) {
			return h.Subscribers.ListChanged(ctx, actor, botID, filter, page)
		})
	}
	return pageOf(c, "bot", func(ctx context.Context, actor account.Actor, botID int64, page models.PageRequest) (models.Page[subscriber.Subscriber], error) {
		return h.Subscribers.List(ctx, actor, botID, filter, page)
	})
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
	return audienceio.SendSubscribers(c, h.Subscribers)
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
