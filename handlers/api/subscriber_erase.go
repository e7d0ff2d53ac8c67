package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
)

func (h *Handler) eraseSubscriber(c echo.Context) error {
	botID, chatID, err := audienceio.Chat(c)
	if err != nil {
		return err
	}
	if err := h.Audience.Erase(ctx(c), actor(c), botID, chatID); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
