package audience

import (
	"context"
	"fmt"
	"strings"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
)

// Subscriber returns one chat. A look by support is audited.
func (s *Store) Subscriber(ctx context.Context, actor account.Actor, botID, chatID int64) (Subscriber, error) {
	if err := actor.RequireOn(account.Support, botID); err != nil {
		return Subscriber{}, err
	}
	tx := s.db.With(ctx)
	subscriber, err := FindSubscriber(tx, botID, chatID)
	if err != nil || actor.Has(account.Operator) {
		return subscriber, err
	}
	return subscriber, account.Audit(tx, actor, account.Event{Action: "subscriber.look_up", Summary: "Looked up a subscriber", BotID: botID, ChatID: chatID})
}

// FindChat returns the chat id that a person means by an id, a username or a
// t.me link. An id need not be a subscriber's. A username is only the one that
// Sluice saw last, and is CodeNotFound if it saw none.
func FindChat(tx *gorm.DB, botID int64, typed string) (int64, error) {
	typed, err := models.RequiredText("chat", typed, maxNameLength)
	if err != nil {
		return 0, err
	}
	if chatID, err := parseChatID(typed); err == nil {
		return CurrentChatID(tx, botID, chatID)
	}
	var found []int64
	// Usernames change hands, so the chat that wrote last is the one that has it.
	err = tx.Raw(`
		SELECT chat_id FROM subscribers WHERE username <> '' AND lower(username) COLLATE "C" = lower(?) AND bot_id = ?
		ORDER BY wrote_at DESC NULLS LAST, id DESC LIMIT 1`, bareUsername(typed), botID).Scan(&found).Error
	if err != nil {
		return 0, fmt.Errorf("find a chat by username: %w", err)
	}
	if len(found) == 0 {
		return 0, &models.Error{Code: models.CodeNotFound, Field: "chat", Message: fmt.Sprintf("This bot knows no chat with the id or username %q.", typed)}
	}
	return found[0], nil
}

func bareUsername(typed string) string {
	return typed[strings.LastIndexAny(typed, "@/")+1:]
}

// Consent is a subscription that is in force.
type Consent struct {
	Topic  string    `json:"topic"`
	At     time.Time `json:"at"`
	Source Source    `json:"source"`
	Note   string    `json:"note"`
}

// Dossier is all that this package holds about one chat.
type Dossier struct {
	Subscriber Subscriber `json:"subscriber"`
	Consents   []Consent  `json:"consents"`
	History    []Event    `json:"history"`
}

// Dossier returns a subscriber with its consents and history. A look by support is audited.
func (s *Store) Dossier(ctx context.Context, actor account.Actor, botID, chatID int64) (d Dossier, err error) {
	if d.Subscriber, err = s.Subscriber(ctx, actor, botID, chatID); err != nil {
		return d, err
	}
	if d.History, err = History(s.db.With(ctx), botID, chatID); err != nil {
		return d, err
	}
	d.Consents = []Consent{}
	for _, topic := range d.Subscriber.Topics {
		for _, event := range d.History {
			if event.Kind == EventSubscribed && event.Topic == topic {
				d.Consents = append(d.Consents, Consent{Topic: topic, At: event.At, Source: event.Source, Note: event.Note})
				break
			}
		}
	}
	return d, nil
}

// ExportDossier is Dossier for handing over, which takes an operator and is audited.
func (s *Store) ExportDossier(ctx context.Context, actor account.Actor, botID, chatID int64) (Dossier, error) {
	if err := actor.RequireOn(account.Operator, botID); err != nil {
		return Dossier{}, err
	}
	d, err := s.Dossier(ctx, actor, botID, chatID)
	if err != nil {
		return d, err
	}
	return d, account.Audit(s.db.With(ctx), actor, account.Event{Action: "subscriber.export", Summary: "Exported a subscriber's data", BotID: botID, ChatID: chatID})
}
