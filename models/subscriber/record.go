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
	// ConsentedAt is when they agreed, if a file or a PUT has said so. At is then when Sluice learned of the subscription.
	ConsentedAt *time.Time `json:"consented_at,omitempty"`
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
	terms, err := termsByTopic(tx, subscriber)
	if err != nil {
		return record, err
	}
	for _, topic := range subscriber.Topics {
		for _, entry := range record.History {
			// An undo gives back a subscription, whose consent is the one before.
			if entry.Kind == HistorySubscribed && entry.Topic == topic && !entry.Undo {
				record.Consents = append(record.Consents, Consent{
					Topic: topic, At: entry.At, Source: entry.Source, Note: entry.Note, ConsentedAt: terms[topic].ConsentedAt, ThreadID: terms[topic].Thread.ID,
				})
				break
			}
		}
	}
	record.Undoable, err = undoableTopics(tx, subscriber)
	return record, err
}

// subscriptionTerms are what a subscription holds, and its history does not.
type subscriptionTerms struct {
	Key         string
	Thread      Thread `gorm:"serializer:json"`
	ConsentedAt *time.Time
}

// termsByTopic reads those of a chat's subscriptions, by the topic's key.
func termsByTopic(tx *gorm.DB, subscriber Subscriber) (map[string]subscriptionTerms, error) {
	var rows []subscriptionTerms
	err := tx.Raw(`
		SELECT t.key, m.thread, m.consented_at
		FROM topics t, LATERAL (SELECT * FROM subscriptions WHERE topic_id = t.id AND subscriber_id = ? OFFSET 0) m WHERE t.bot_id = ?`,
		subscriber.ID, subscriber.BotID).Scan(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("read the subscriptions of a chat: %w", err)
	}
	terms := map[string]subscriptionTerms{}
	for _, row := range rows {
		terms[row.Key] = row
	}
	return terms, nil
}
