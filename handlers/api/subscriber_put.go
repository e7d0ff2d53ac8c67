package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/subscriber"
)

func (h *Handler) putSubscriber(c echo.Context) error {
	botID, chatID, err := audienceio.Chat(c)
	if err != nil {
		return err
	}
	changes, err := decode[subscriber.Changes](c)
	if err != nil {
		return err
	}
	person, err := h.Subscribers.Put(ctx(c), actor(c), botID, chatID, changes)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, person)
}

func (h *Handler) putSubscribers(c echo.Context) error {
	botID, err := route.ID(c, "bot")
	if err != nil {
		return err
	}
	items, err := decodeList[subscriber.BatchItem](c)
	if err != nil {
		return err
	}
	result, err := h.Subscribers.PutBatch(ctx(c), actor(c), botID, items)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, result)
}
