package subscriber

import (
	"context"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models/account"
)

// Consent is a subscription that is in force.
type Consent struct {
	Topic  string    `json:"topic"`
	At     time.Time `json:"at"`
	Source Source    `json:"source"`
	Note   string    `json:"note"`
}

// Record is a chat with its consents and its history.
type Record struct {
	Subscriber Subscriber     `json:"subscriber"`
	Consents   []Consent      `json:"consents"`
	History    []HistoryEntry `json:"history"`
	// Undoable are the keys of the topics that Resubscribe can give back.
	Undoable []string `json:"-"`
}

// Record returns a subscriber with its consents and history. The look is audited unless the actor may list subscribers anyway.
func (s *Store) Record(ctx context.Context, actor account.Actor, botID, chatID int64) (Record, error) {
	subscriber, err := s.Get(ctx, actor, botID, chatID)
	if err != nil {
		return Record{}, err
	}
	return recordOf(s.db.With(ctx), subscriber)
}

func recordOf(tx *gorm.DB, subscriber Subscriber) (record Record, err error) {
	record = Record{Subscriber: subscriber, Consents: []Consent{}}
	if record.History, err = History(tx, subscriber.BotID, subscriber.ChatID); err != nil {
		return record, err
	}
	for _, topic := range subscriber.Topics {
		for _, entry := range record.History {
			if entry.Kind == HistorySubscribed && entry.Topic == topic {
				record.Consents = append(record.Consents, Consent{Topic: topic, At: entry.At, Source: entry.Source, Note: entry.Note})
				break
			}
		}
	}
	record.Undoable, err = undoableTopics(tx, subscriber)
	return record, err
}
