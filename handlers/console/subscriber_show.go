package console

import (
	"path"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
	"example.com/sluice/models/account"
	"example.com/sluice/views/subscribers"
)

func (h *Handler) showSubscriber(c echo.Context) error {
	botID, chatID, err := audienceio.Chat(c)
	if err != nil {
		return err
	}
	var props subscribers.ShowProps
	if props.Bot, err = h.Bots.Get(ctx(c), actor(c), botID); err != nil {
		return err
	}
	if props.Record, err = h.Subscribers.Record(ctx(c), actor(c), botID, chatID); err != nil {
		return err
	}
	if props.Received, err = h.Outbox.History(ctx(c), actor(c), botID, chatID); err != nil {
		return err
	}
	if props.Answers, err = h.Broadcasts.AnswersOf(ctx(c), actor(c), props.Subscriber); err != nil {
		return err
	}
	if props.Whereabouts, err = h.Subscribers.Whereabouts(ctx(c), actor(c), botID, chatID); err != nil {
		return err
	}
	if props.HasConversation, err = h.hasConversation(c, botID, chatID); err != nil {
		return err
	}
	if wasRefused(c) && path.Base(c.Path()) == "change" {
		props.Changing = c.QueryParam("attribute")
	}
	if actor(c).Can(account.EditSubscribers) {
		if props.KnownTags, err = h.Subscribers.Tags(ctx(c), actor(c), botID, ""); err != nil {
			return err
		}
		if props.KnownAttributes, err = h.Audience.AttributeNames(ctx(c), actor(c), botID); err != nil {
			return err
		}
	}
	return h.render(c, subscribers.Show(props))
}

func (h *Handler) exportSubscriber(c echo.Context) error {
	return audienceio.SendPerson(c, h.Subscribers, h.Outbox)
}
