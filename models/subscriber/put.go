package subscriber

import (
	"cmp"
	"context"
	"errors"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
)

// clockSkew is how far ahead of the database's clock a consent may be dated.
const clockSkew = 5 * time.Minute

// Changes is what the team's own program knows of a chat. A nil field stays as it is.
type Changes struct {
	// Topics is the whole set: the chat loses the others, which is no opt-out.
	Topics *[]string `json:"topics"`
	// Consent says how the chat agreed, and is required to add a topic.
	Consent string `json:"consent"`
	// ConsentedAt is when the person agreed to Topics. Only one that is later
	// than their opt-out or erasure brings them back.
	ConsentedAt *time.Time `json:"consented_at"`
	FirstName   *string    `json:"first_name"`
	LastName    *string    `json:"last_name"`
	Username    *string    `json:"username"`
	Language    *string    `json:"language"`
	Timezone    *string    `json:"timezone"`
	QuietHours  *string    `json:"quiet_hours"`
	// Attributes are merged into those it has. An empty value removes one.
	Attributes Attributes `json:"attributes"`
}

// Absence is why a person stays out.
type Absence string

// The absences.
const (
	AbsenceOptedOut Absence = "opted_out"
	AbsenceErased   Absence = "erased"
)

// StayedOut is the person's own choice that stood against a Put.
type StayedOut struct {
	Reason Absence `json:"reason"`
	// Topics were asked for, and not given.
	Topics []string `json:"topics"`
	// Since is the time that a new consent has to be later than.
	Since   time.Time `json:"since"`
	Message i18n.Text `json:"message"`
}

// PutResult is a subscriber after a Put.
type PutResult struct {
	Subscriber
	StayedOut *StayedOut `json:"stayed_out,omitempty"`
}

// Put adds or changes a subscriber. It undoes no opt-out, erasure or block.
func (s *Store) Put(ctx context.Context, actor account.Actor, botID, chatID int64, changes Changes) (result PutResult, err error) {
	if err := bot.RequireAccess(s.db.With(ctx), actor, account.EditSubscribers, botID); err != nil {
		return result, err
	}
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		if chatID, result.StayedOut, err = s.put(tx, botID, chatID, changes); err != nil {
			return err
		}
		result.Subscriber, err = auditChange(tx, actor, chatID, account.Deed{Action: "subscriber.put", Summary: i18n.T("Added or changed a subscriber"), BotID: botID})
		return err
	})
	return result, err
}

// auditChange returns a chat as a change has left it. One that stays erased has no row.
func auditChange(tx *gorm.DB, actor account.Actor, chatID int64, deed account.Deed) (Subscriber, error) {
	subscriber, err := subscriberOrStranger(tx, deed.BotID, chatID)
	if err != nil {
		return subscriber, err
	}
	deed.ChatID = chatID
	return subscriber, AuditChat(tx, actor, deed)
}

// BatchItem is one subscriber of a batch.
type BatchItem struct {
	ChatID int64 `json:"chat_id"`
	Changes
}

// Batch is a list that yields its items one at a time. All at once, their attributes would take thrice the memory of their text.
type Batch interface {
	Len() int
	Item(index int) (BatchItem, error)
}

// BatchResult is what became of a batch.
type BatchResult struct {
	Saved    int             `json:"saved"`
	Rejected []BatchRejected `json:"rejected"`
	// StayedOut are among the saved.
	StayedOut []BatchStayedOut `json:"stayed_out"`
}

// BatchStayedOut is an item against which the person's own choice stood.
type BatchStayedOut struct {
	Index  int   `json:"index"`
	ChatID int64 `json:"chat_id"`
	StayedOut
}

// BatchRejected is an item that was refused. Index counts from 0.
type BatchRejected struct {
	Index  int       `json:"index"`
	ChatID int64     `json:"chat_id"`
	Field  string    `json:"field"`
	Reason i18n.Text `json:"reason"`
}

// PutBatch is Put for each item. Each has its own transaction, so a bad item
// undoes no other, and a long batch keeps no row locked against the sender.
func (s *Store) PutBatch(ctx context.Context, actor account.Actor, botID int64, items Batch) (BatchResult, error) {
	result := BatchResult{Rejected: []BatchRejected{}, StayedOut: []BatchStayedOut{}}
	if err := bot.RequireAccess(s.db.With(ctx), actor, account.EditSubscribers, botID); err != nil {
		return result, err
	}
	if items.Len() > models.MaxBatch {
		return result, models.Refuse(models.CodeTooLarge, "The batch has %d subscribers; the limit is %d.", items.Len(), models.MaxBatch)
	}
	// It is audited first, since it may stop halfway.
	deed := account.Deed{Action: "subscriber.put_batch", Summary: i18n.N(items.Len(), "Put a batch of %d subscriber", "Put a batch of %d subscribers"), BotID: botID}
	if err := account.Audit(s.db.With(ctx), actor, deed); err != nil {
		return result, err
	}
	for i := range items.Len() {
		item, err := items.Item(i)
		if err != nil {
			return result, err
		}
		var out *StayedOut
		err = s.db.Tx(ctx, func(tx *gorm.DB) (err error) {
			_, out, err = s.put(tx, botID, item.ChatID, item.Changes)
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
		if out != nil {
			result.StayedOut = append(result.StayedOut, BatchStayedOut{Index: i, ChatID: item.ChatID, StayedOut: *out})
		}
	}
	return result, nil
}

// put returns the chat's id, which differs from the one given if it is a group that has moved.
func (s *Store) put(tx *gorm.DB, botID, chatID int64, changes Changes) (_ int64, out *StayedOut, err error) {
	consent, err := models.OptionalText("consent", i18n.T("consent"), changes.Consent, maxConsent)
	if err != nil {
		return 0, nil, err
	}
	err = s.Edit(tx, botID, chatID, Origin{Source: SourceAPI, Note: consent}, func(e *Editor) error {
		chatID = e.row.ChatID
		refused, err := e.setTopics(changes.Topics, changes.ConsentedAt)
		if err != nil {
			return err
		}
		out = e.stayedOut(refused)
		return cmp.Or(e.setNames(changes), e.setPreferences(changes), e.setAttributes(changes.Attributes))
	})
	return chatID, out, err
}
