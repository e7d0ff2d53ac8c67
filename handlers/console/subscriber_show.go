package console

import (
	"fmt"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
	"example.com/sluice/views"
)

func (h *Handler) showSubscriber(c echo.Context) error {
	botID, chatID, err := audienceio.Chat(c)
	if err != nil {
		return err
	}
	var props views.SubscriberProps
	if props.Bot, err = h.Bots.Get(ctx(c), actor(c), botID); err != nil {
		return err
	}
	if props.Dossier, err = h.Audience.Dossier(ctx(c), actor(c), botID, chatID); err != nil {
		return err
	}
	if props.Received, err = h.Outbox.History(ctx(c), actor(c), botID, chatID); err != nil {
		return err
	}
	return h.render(c, views.Subscriber(props))
}

func (h *Handler) exportSubscriber(c echo.Context) error {
	return audienceio.SendPerson(c, h.Audience, h.Outbox)
}

func (h *Handler) unsubscribeSubscriber(c echo.Context) error {
	botID, chatID, err := audienceio.Chat(c)
	if err != nil {
		return err
	}
	if _, err := h.Audience.Unsubscribe(ctx(c), actor(c), botID, chatID, c.FormValue("topic")); err != nil {
		return h.refuse(c, err, h.showSubscriber)
	}
	return h.redirect(c, fmt.Sprintf("/bots/%d/subscribers/%d", botID, chatID), "The chat is unsubscribed.")
}

func (h *Handler) eraseSubscriber(c echo.Context) error {
	botID, chatID, err := audienceio.Chat(c)
	if err != nil {
		return err
	}
	if err := h.Audience.Erase(ctx(c), actor(c), botID, chatID); err != nil {
		return err
	}
	return h.redirect(c, fmt.Sprintf("/bots/%d/subscribers", botID), "The person is erased.")
}
