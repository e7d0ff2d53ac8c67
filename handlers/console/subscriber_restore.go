package console

import (
	"fmt"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
	"example.com/sluice/models/i18n"
)

func (h *Handler) restoreSubscriber(c echo.Context) error {
	botID, chatID, err := audienceio.Chat(c)
	if err != nil {
		return err
	}
	if _, err := h.Subscribers.Restore(ctx(c), actor(c), botID, chatID); err != nil {
		return h.refuse(c, err, h.showSubscriber)
	}
	return h.redirect(c, fmt.Sprintf("/bots/%d/subscribers/%d", botID, chatID), i18n.T("The chat is restored."))
}
