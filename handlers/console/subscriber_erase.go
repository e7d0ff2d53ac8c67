package console

import (
	"fmt"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/views/parts"
)

func (h *Handler) eraseSubscriber(c echo.Context) error {
	botID, chatID, err := audienceio.Chat(c)
	if err != nil {
		return err
	}
	erasure, err := h.Subscribers.Erase(ctx(c), actor(c), botID, chatID, subscriber.Scope(c.FormValue("scope")))
	if err != nil {
		return err
	}
	left, err := h.Subscribers.Whereabouts(ctx(c), actor(c), botID, chatID)
	if err != nil {
		return err
	}
	return h.redirect(c, fmt.Sprintf("/bots/%d/subscribers", botID), parts.ErasedNotice(erasure, left))
}
