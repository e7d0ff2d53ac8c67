package console

import (
	"fmt"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
)

func (h *Handler) resubscribeSubscriber(c echo.Context) error {
	botID, chatID, err := audienceio.Chat(c)
	if err != nil {
		return err
	}
	request := subscriber.Resubscription{Topic: c.FormValue("topic"), Consent: c.FormValue("consent")}
	if _, err := h.Subscribers.Resubscribe(ctx(c), actor(c), botID, chatID, request); err != nil {
		return h.refuse(c, err, h.showSubscriber)
	}
	return h.redirect(c, fmt.Sprintf("/bots/%d/subscribers/%d", botID, chatID), i18n.T("The chat has the topic again."))
}
