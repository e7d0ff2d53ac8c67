package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
)

func (h *Handler) restoreSubscriber(c echo.Context) error {
	botID, chatID, err := audienceio.Chat(c)
	if err != nil {
		return err
	}
	subscriber, err := h.Subscribers.Restore(ctx(c), actor(c), botID, chatID)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, subscriber)
}
