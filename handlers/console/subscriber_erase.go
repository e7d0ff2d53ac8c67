package console

import (
	"fmt"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
	"example.com/sluice/models/audience"
	"example.com/sluice/views/parts"
)

func (h *Handler) eraseSubscriber(c echo.Context) error {
	botID, chatID, err := audienceio.Chat(c)
	if err != nil {
		return err
	}
	erasure, err := h.Audience.Erase(ctx(c), actor(c), botID, chatID, audience.Scope(c.FormValue("scope")))
	if err != nil {
		return err
	}
	left, err := h.Audience.Whereabouts(ctx(c), actor(c), botID, chatID)
	if err != nil {
		return err
	}
	return h.redirect(c, fmt.Sprintf("/bots/%d/subscribers", botID), parts.ErasedNotice(erasure, left))
}
