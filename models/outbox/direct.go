package outbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/content"
	"example.com/sluice/models/i18n"
)

const (
	maxDirectKey = 255
	// directKeyPrefix keeps the senders' keys apart from those of replies and alerts.
	directKeyPrefix = "direct:"

	actionDirectCancelled account.Action = "message.cancel"
)

// Direct is a message that the team's own program sends through the gate.
type Direct struct {
	// Key is the sender's name for it, unique within the bot.
	Key    string `json:"key"`
	ChatID int64  `json:"chat_id"`
	content.Single
	// Topic, if given, is the key of the topic whose consent it needs.
	Topic     *string    `json:"topic"`
	ExpiresAt *time.Time `json:"expires_at"`
	// Strict is on unless it says false, which chooses retries after a server error.
	Strict *bool `json:"strict"`
}

func (d Direct) strict() bool { return d.Strict == nil || *d.Strict }

// SendDirect queues a message ahead of batches and broadcasts, under the key of a header or its own. The same key returns
// the same message; with another body it is CodeConflict. It needs SendDirectMessages.
// The delivery is its own record, so no audit entry is written.
func (s *Store) SendDirect(ctx context.Context, actor account.Actor, botID int64, headerKey string, direct Direct) (DirectDelivery, error) {
	if err := actor.RequireOnBot(account.SendDirectMessages, botID); err != nil {
		return DirectDelivery{}, err
	}
	key, err := models.RequiredText("Idempotency-Key", i18n.T("Idempotency-Key"), cmp.Or(headerKey, direct.Key), maxDirectKey)
	if err != nil {
		return DirectDelivery{}, err
	}
	if direct.Key != "" && strings.TrimSpace(direct.Key) != key {
		return DirectDelivery{}, models.Invalid("key", "The key differs from the Idempotency-Key. Give only one of them.")
	}
	direct.Key = key
	items, err := s.queueDirect(ctx, actor, botID, []Direct{direct})
	if err != nil {
		return DirectDelivery{}, err
	}
	return items[0].queued, items[0].refusal
}

// DirectBatch is what became of a batch. Each message of it is in one of the two lists.
type DirectBatch struct {
	// Items are queued, by this call or by an earlier one with their key.
	Items    []DirectAccepted `json:"items"`
	Rejected []DirectRejected `json:"rejected"`
}

// DirectAccepted is a message of a batch as it stands. Index counts from 0.
type DirectAccepted struct {
	Index int `json:"index"`
	DirectDelivery
}

// DirectRejected is a message of a batch that was refused.
type DirectRejected struct {
	Index  int       `json:"index"`
	ChatID int64     `json:"chat_id"`
	Field  string    `json:"field"`
	Reason i18n.Text `json:"reason"`
}

// SendDirectBatch is SendDirect for each message, in one transaction. One that is refused holds back no other.
func (s *Store) SendDirectBatch(ctx context.Context, actor account.Actor, botID int64, messages []Direct) (batch DirectBatch, err error) {
	if err := actor.RequireOnBot(account.SendDirectMessages, botID); err != nil {
		return batch, err
	}
	if len(messages) > models.MaxBatch {
		return batch, models.Refuse(models.CodeTooLarge, "The batch has %d messages; the limit is %d.", len(messages), models.MaxBatch)
	}
	items, err := s.queueDirect(ctx, actor, botID, messages)
	if err != nil {
		return batch, err
	}
	for i, item := range items {
		if refusal, refused := errors.AsType[*models.Error](item.refusal); refused {
			batch.Rejected = append(batch.Rejected, DirectRejected{Index: i, ChatID: item.ChatID, Field: refusal.Field, Reason: refusal.Message})
		} else {
			batch.Items = append(batch.Items, DirectAccepted{Index: i, DirectDelivery: item.queued})
		}
	}
	return batch, nil
}

// CancelDirect cancels a direct message that still waits. One that has left is CodeConflict.
func (s *Store) CancelDirect(ctx context.Context, actor account.Actor, botID, id int64) (DirectDelivery, error) {
	if err := actor.RequireOnBot(account.SendDirectMessages, botID); err != nil {
		return DirectDelivery{}, err
	}
	var message DirectDelivery
	err := s.db.Tx(ctx, func(tx *gorm.DB) (err error) {
		cancelled := tx.Exec(`
			UPDATE deliveries SET status = 'cancelled', reason = ?, detail = '', changed_at = clock_timestamp()
			WHERE id = ? AND bot_id = ? AND kind = 'direct' AND status IN ('pending', 'retry', 'held')`, ReasonCancelled, id, botID)
		if cancelled.Error != nil {
			return fmt.Errorf("cancel message %d: %w", id, cancelled.Error)
		}
		switch message, err = findDirect(tx, botID, id); {
		case err != nil:
			return err
		case message.Status != Cancelled:
			return models.Conflict("The message can no longer be cancelled: its status is %s.", message.Status.Label())
		case cancelled.RowsAffected == 0:
			return nil
		}
		summary := i18n.T("Cancelled direct message %d", id)
		return account.Audit(tx, actor, account.Deed{Action: actionDirectCancelled, Summary: summary, BotID: botID, ChatID: message.ChatID})
	})
	return message, err
}
