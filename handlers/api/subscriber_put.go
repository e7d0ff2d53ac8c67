package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/audience"
)

func (h *Handler) putSubscriber(c echo.Context) error {
	botID, chatID, err := audienceio.Chat(c)
	if err != nil {
		return err
	}
	changes, err := decode[audience.Changes](c)
	if err != nil {
		return err
	}
	subscriber, err := h.Audience.Put(ctx(c), actor(c), botID, chatID, changes)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, subscriber)
}

func (h *Handler) putSubscribers(c echo.Context) error {
	botID, err := route.ID(c, "bot")
	if err != nil {
		return err
	}
	items, err := decode[[]audience.BatchItem](c)
	if err != nil {
		return err
	}
	result, err := h.Audience.PutBatch(ctx(c), actor(c), botID, items)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, result)
}
