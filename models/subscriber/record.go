package subscriber

import (
	"context"
	"fmt"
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
	// ThreadID is the thread of the chat that its copies go to, or zero.
	ThreadID int64 `json:"thread_id,omitempty"`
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
	threadIDs, err := threadsByTopic(tx, subscriber)
	if err != nil {
		return record, err
	}
	for _, topic := range subscriber.Topics {
		for _, entry := range record.History {
			// An undo gives back a subscription, whose consent is the one before.
			if entry.Kind == HistorySubscribed && entry.Topic == topic && !entry.Undo {
				record.Consents = append(record.Consents, Consent{Topic: topic, At: entry.At, Source: entry.Source, Note: entry.Note, ThreadID: threadIDs[topic]})
				break
			}
		}
	}
	record.Undoable, err = undoableTopics(tx, subscriber)
	return record, err
}

// threadsByTopic returns the ids of the threads that a chat's subscriptions have, by the topic's key.
func threadsByTopic(tx *gorm.DB, subscriber Subscriber) (map[string]int64, error) {
	var rows []struct {
		Key    string
		Thread Thread `gorm:"serializer:json"`
	}
	err := tx.Raw(`SELECT t.key, (SELECT thread FROM subscriptions WHERE topic_id = t.id AND subscriber_id = ?) AS thread FROM topics t WHERE t.bot_id = ?`,
		subscriber.ID, subscriber.BotID).Scan(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("read the threads of a chat: %w", err)
	}
	threadIDs := map[string]int64{}
	for _, row := range rows {
		threadIDs[row.Key] = row.Thread.ID
	}
	return threadIDs, nil
}
