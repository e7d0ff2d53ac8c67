package api

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
	"example.com/sluice/models/subscriber"
)

func (h *Handler) eraseSubscriber(c echo.Context) error {
	botID, chatID, err := audienceio.Chat(c)
	if err != nil {
		return err
	}
	erasure, err := h.Subscribers.Erase(ctx(c), actor(c), botID, chatID, subscriber.Scope(c.QueryParam("scope")))
	if err != nil {
		return err
	}
	// Released programs expect 204, which has no body.
	handles := make([]string, len(erasure.From))
	for i, b := range erasure.From {
		handles[i] = b.Handle()
	}
	c.Response().Header().Set("Sluice-Erased-From", strings.Join(handles, ", "))
	return c.NoContent(http.StatusNoContent)
}
