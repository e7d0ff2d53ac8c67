package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
)

func (h *Handler) unsubscribeSubscriber(c echo.Context) error {
	botID, chatID, err := audienceio.Chat(c)
	if err != nil {
		return err
	}
	in, err := decodeOptional[struct {
		Topic       string  `json:"topic"`
		OtherBotIDs []int64 `json:"other_bot_ids"`
	}](c)
	if err != nil {
		return err
	}
	subscriber, err := h.Subscribers.Unsubscribe(ctx(c), actor(c), botID, chatID, in.Topic, in.OtherBotIDs...)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, subscriber)
}
