package subscriber

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
)

// Get returns one chat. The look is audited unless the actor may list subscribers anyway.
func (s *Store) Get(ctx context.Context, actor account.Actor, botID, chatID int64) (Subscriber, error) {
	if err := actor.RequireOnBot(account.LookUpChats, botID); err != nil {
		return Subscriber{}, err
	}
	tx := s.db.With(ctx)
	subscriber, err := Find(tx, botID, chatID)
	if err != nil || actor.Can(account.ListSubscribers) {
		return subscriber, err
	}
	return subscriber, AuditChat(tx, actor, account.Deed{Action: "subscriber.look_up", Summary: i18n.T("Looked up a subscriber"), BotID: botID, ChatID: chatID})
}

// FindChat returns the chat id that a person means by a ChatReference.
// An id need not be a subscriber's. A username is only the one that
// Sluice saw last, and is CodeNotFound if it saw none.
func FindChat(tx *gorm.DB, botID int64, typed string) (int64, error) {
	typed, err := models.RequiredText("chat", i18n.T("chat"), typed, MaxNameLength)
	if err != nil {
		return 0, err
	}
	chat := ReadChatReference(typed)
	if chat.ID != 0 {
		return CurrentChatID(tx, botID, chat.ID)
	}
	var found []int64
	// Usernames change hands, so the chat that wrote last is the one that has it.
	err = tx.Raw(`
		SELECT chat_id FROM subscribers WHERE username <> '' AND lower(username) COLLATE "C" = lower(?) AND bot_id = ?
		ORDER BY wrote_at DESC NULLS LAST, id DESC LIMIT 1`, chat.Username, botID).Scan(&found).Error
	if err != nil {
		return 0, fmt.Errorf("find a chat by username: %w", err)
	}
	if len(found) == 0 {
		return 0, &models.Error{Code: models.CodeNotFound, Field: "chat", Message: i18n.T("This bot knows no chat with the id or username %q.", typed)}
	}
	return found[0], nil
}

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
	return dossierOf(s.db.With(ctx), subscriber)
}

func dossierOf(tx *gorm.DB, subscriber Subscriber) (d Record, err error) {
	d = Record{Subscriber: subscriber, Consents: []Consent{}}
	if d.History, err = History(tx, subscriber.BotID, subscriber.ChatID); err != nil {
		return d, err
	}
	for _, topic := range subscriber.Topics {
		for _, event := range d.History {
			if event.Kind == HistorySubscribed && event.Topic == topic {
				d.Consents = append(d.Consents, Consent{Topic: topic, At: event.At, Source: event.Source, Note: event.Note})
				break
			}
		}
	}
	d.Undoable, err = undoableTopics(tx, subscriber)
	return d, err
}

// AuditChat audits what was done about a chat, and names the chat only if it is
// among the bot's subscribers. Asking after an erased person must not write their id back.
func AuditChat(tx *gorm.DB, actor account.Actor, event account.Deed) error {
	return tx.Transaction(func(tx *gorm.DB) error {
		// An erasure waits for this lock, and then finds the entry.
		var known []bool
		err := tx.Raw(`SELECT true FROM subscribers WHERE bot_id = ? AND chat_id = ? FOR KEY SHARE`, event.BotID, event.ChatID).Scan(&known).Error
		if err != nil {
			return fmt.Errorf("audit %s: %w", event.Action, err)
		}
		if len(known) == 0 {
			// A broadcast's timeline would take an entry without a chat for its own.
			event.ChatID, event.BroadcastID = 0, 0
		}
		return account.Audit(tx, actor, event)
	})
}
