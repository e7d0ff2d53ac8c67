package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
	"example.com/sluice/models/subscriber"
)

func (h *Handler) resubscribeSubscriber(c echo.Context) error {
	botID, chatID, err := audienceio.Chat(c)
	if err != nil {
		return err
	}
	input, err := decode[subscriber.Resubscription](c)
	if err != nil {
		return err
	}
	person, err := h.Subscribers.Resubscribe(ctx(c), actor(c), botID, chatID, input)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, person)
}
