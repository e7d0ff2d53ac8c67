package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
	"example.com/sluice/models/activity"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

type subscriberAnswer struct {
	subscriber.Subscriber
	Consents []subscriber.Consent `json:"consents"`
	// LastResult is the chat's copy of the latest broadcast that it was in.
	LastResult *outbox.Received `json:"last_result"`
}

type subscriberHistory struct {
	Entries  []subscriber.HistoryEntry `json:"events"`
	Received []outbox.Received         `json:"received"`
	Answers  []activity.Given          `json:"answers"`
}

func (h *Handler) readSubscriber(c echo.Context) (subscriber.Record, []outbox.Received, error) {
	botID, chatID, err := audienceio.Chat(c)
	if err != nil {
		return subscriber.Record{}, nil, err
	}
	record, err := h.Subscribers.Record(ctx(c), actor(c), botID, chatID)
	if err != nil {
		return record, nil, err
	}
	received, err := h.Outbox.History(ctx(c), actor(c), botID, chatID)
	return record, received, err
}

func (h *Handler) getSubscriber(c echo.Context) error {
	record, received, err := h.readSubscriber(c)
	if err != nil {
		return err
	}
	answer := subscriberAnswer{Subscriber: record.Subscriber, Consents: record.Consents}
	if len(received) > 0 {
		answer.LastResult = &received[0]
	}
	return c.JSON(http.StatusOK, answer)
}

func (h *Handler) getSubscriberHistory(c echo.Context) error {
	record, received, err := h.readSubscriber(c)
	if err != nil {
		return err
	}
	answers, err := h.Broadcasts.AnswersOf(ctx(c), actor(c), record.Subscriber)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, subscriberHistory{Entries: record.History, Received: received, Answers: answers})
}

func (h *Handler) exportSubscriber(c echo.Context) error {
	return audienceio.SendPerson(c, h.Subscribers, h.Outbox)
}
