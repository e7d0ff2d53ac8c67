package audience

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
)

// maxBatch is the most subscribers that one call may put.
const maxBatch = 1000

// Changes is what the team's own program knows of a chat. A nil field stays as it is.
type Changes struct {
	// Topics is the whole set: the chat leaves the others. Empty opts it out of all.
	Topics *[]string `json:"topics"`
	// Consent says how the chat agreed, and is required to add a topic.
	Consent    string  `json:"consent"`
	FirstName  *string `json:"first_name"`
	LastName   *string `json:"last_name"`
	Username   *string `json:"username"`
	Language   *string `json:"language"`
	Timezone   *string `json:"timezone"`
	QuietHours *string `json:"quiet_hours"`
	// Attributes are merged into those it has. An empty value removes one.
	Attributes Attributes `json:"attributes"`
}

// Put adds or changes a subscriber. It passes on the person's own choice, so
// unlike an import it can renew a subscription. It never clears a block.
func (s *Store) Put(ctx context.Context, actor account.Actor, botID, chatID int64, changes Changes) (subscriber Subscriber, err error) {
	if err := s.admit(ctx, actor, account.Operator, botID); err != nil {
		return subscriber, err
	}
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		if chatID, err = s.put(tx, botID, chatID, changes); err != nil {
			return err
		}
		if subscriber, err = FindSubscriber(tx, botID, chatID); err != nil {
			return err
		}
		return account.Audit(tx, actor, account.Event{Action: "subscriber.put", Summary: "Added or changed a subscriber", BotID: botID, ChatID: chatID})
	})
	return subscriber, err
}

// BatchItem is one subscriber of a batch.
type BatchItem struct {
	ChatID int64 `json:"chat_id"`
	Changes
}

// BatchResult is what became of a batch.
type BatchResult struct {
	Saved    int             `json:"saved"`
	Rejected []BatchRejected `json:"rejected"`
}

// BatchRejected is an item that was refused. Index counts from 0.
type BatchRejected struct {
	Index  int    `json:"index"`
	ChatID int64  `json:"chat_id"`
	Field  string `json:"field"`
	Reason string `json:"reason"`
}

// PutBatch is Put for each item. Each has its own transaction, so a bad one
// holds back nobody's opt-out, and a long batch keeps no row from the sender.
func (s *Store) PutBatch(ctx context.Context, actor account.Actor, botID int64, items []BatchItem) (BatchResult, error) {
	result := BatchResult{Rejected: []BatchRejected{}}
	if err := s.admit(ctx, actor, account.Operator, botID); err != nil {
		return result, err
	}
	if len(items) > maxBatch {
		return result, models.Refuse(models.CodeTooLarge, "The batch has %d subscribers; the limit is %d.", len(items), maxBatch)
	}
	// It is audited first, since it may stop halfway.
	event := account.Event{Action: "subscriber.put_batch", Summary: fmt.Sprintf("Put a batch of %d subscribers", len(items)), BotID: botID}
	if err := account.Audit(s.db.With(ctx), actor, event); err != nil {
		return result, err
	}
	for i, item := range items {
		err := s.db.Tx(ctx, func(tx *gorm.DB) error {
			_, err := s.put(tx, botID, item.ChatID, item.Changes)
			return err
		})
		if refusal, ok := errors.AsType[*models.Error](err); ok {
			result.Rejected = append(result.Rejected, BatchRejected{Index: i, ChatID: item.ChatID, Field: refusal.Field, Reason: refusal.Message})
			continue
		}
		if err != nil {
			return result, err
		}
		result.Saved++
	}
	return result, nil
}

// put returns the chat's id, which differs from the one given if it is a group that has moved.
func (s *Store) put(tx *gorm.DB, botID, chatID int64, changes Changes) (int64, error) {
	consent, err := models.OptionalText("consent", changes.Consent, maxConsent)
	if err != nil {
		return 0, err
	}
	erased, err := s.WasErased(tx, botID, chatID)
	if err != nil {
		return 0, err
	}
	if erased && (changes.Topics == nil || len(*changes.Topics) == 0 || consent == "") {
		return 0, models.Conflict("This person was erased. Only a new consent to a topic adds them again.")
	}
	err = Edit(tx, botID, chatID, Origin{Source: SourceAPI, Note: consent}, func(e *Editor) error {
		chatID = e.row.ChatID
		if changes.Topics != nil {
			if err := e.setTopics(*changes.Topics); err != nil {
				return err
			}
		}
		return cmp.Or(e.setNames(changes), e.setPreferences(changes), e.setAttributes(changes.Attributes))
	})
	return chatID, err
}

func (e *Editor) setTopics(keys []string) error {
	if len(keys) == 0 {
		e.LeaveAll()
		return nil
	}
	if len(keys) > maxValues {
		return models.Invalid("topics", "There are %d topics; the limit is %d.", len(keys), maxValues)
	}
	var wanted []int64
	for _, key := range keys {
		topic, err := chosenTopic(e.tx, e.row.BotID, "topics", key)
		if err != nil {
			return err
		}
		if !e.Subscribed(topic.ID) {
			if _, err := requiredConsent(e.origin.Note); err != nil {
				return err
			}
		}
		e.Join(topic.ID)
		wanted = append(wanted, topic.ID)
	}
	for _, topicID := range e.joinedTopics() {
		if !slices.Contains(wanted, topicID) {
			e.Leave(topicID)
		}
	}
	return nil
}

func (e *Editor) setNames(changes Changes) (err error) {
	for _, name := range []struct {
		field         string
		given, stored *string
	}{
		{"first_name", changes.FirstName, &e.row.FirstName},
		{"last_name", changes.LastName, &e.row.LastName},
		{"username", changes.Username, &e.row.Username},
	} {
		if name.given == nil {
			continue
		}
		if *name.stored, err = models.OptionalText(name.field, *name.given, maxNameLength); err != nil {
			return err
		}
	}
	e.row.Username = strings.TrimPrefix(e.row.Username, "@")
	return nil
}

func (e *Editor) setPreferences(changes Changes) (err error) {
	if changes.Language != nil {
		code := strings.TrimSpace(*changes.Language)
		if code != "" {
			if code, err = parseLanguage("language", code); err != nil {
				return err
			}
		}
		e.ChooseLanguage(code)
	}
	if changes.Timezone != nil {
		name := strings.TrimSpace(*changes.Timezone)
		if _, err := bot.Zone(name); err != nil && name != "" {
			return err
		}
		e.ChooseTimezone(name)
	}
	if changes.QuietHours != nil {
		hours, err := bot.ParseQuietHours(*changes.QuietHours)
		if err != nil {
			return err
		}
		e.ChooseQuietHours(hours)
	}
	return nil
}

func (e *Editor) setAttributes(given Attributes) error {
	checked := make(Attributes, len(given))
	for name, value := range given {
		if err := checkAttributeName("attributes", name); err != nil {
			return err
		}
		var err error
		if checked[name], err = models.OptionalText("attribute "+name, value, maxAttributeValue); err != nil {
			return models.Invalid("attributes", "%s", err)
		}
	}
	return e.row.Attributes.absorb(checked)
}
