package outbox

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
)

const (
	maxIdempotencyKey = 255

	actionDirectCancelled account.Action = "message.cancel"
)

// Direct is a message that the team's own program sends through the gate.
type Direct struct {
	ChatID int64 `json:"chat_id"`
	// Text is Telegram HTML, without placeholders.
	Text      string     `json:"text"`
	ExpiresAt *time.Time `json:"expires_at"`
	// Strict is on unless it says false, which chooses retries after a server error.
	Strict *bool `json:"strict"`
}

// DirectDelivery is a direct message as it stands.
type DirectDelivery struct {
	Delivery
	Strict bool `json:"strict"`
}

// SendDirect queues a message ahead of broadcasts. The same key returns the
// same message; with another body it is CodeConflict. It needs SendDirectMessages.
// The delivery is its own record, so no audit entry is written.
func (s *Store) SendDirect(ctx context.Context, actor account.Actor, botID int64, key string, direct Direct) (DirectDelivery, error) {
	if err := actor.RequireOnBot(account.SendDirectMessages, botID); err != nil {
		return DirectDelivery{}, err
	}
	key, err := models.RequiredText("Idempotency-Key", i18n.T("Idempotency-Key"), key, maxIdempotencyKey)
	if err != nil {
		return DirectDelivery{}, err
	}
	if err := models.CheckChatID("chat_id", direct.ChatID); err != nil {
		return DirectDelivery{}, err
	}
	message := SingleMessage{
		BotID: botID, ChatID: direct.ChatID, Kind: KindDirect, Key: "direct:" + key,
		Message: content.Message{Text: direct.Text}, ExpiresAt: direct.ExpiresAt,
		RisksDuplicate: direct.Strict != nil && !*direct.Strict,
	}
	if err := message.Message.Validate(); err != nil {
		return DirectDelivery{}, err
	}
	var id int64
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		if err := s.refuseErasedKey(tx, message); err != nil {
			return err
		}
		if refusal := bot.RequireConnected(tx, botID); refusal != nil {
			if !errors.Is(refusal, bot.ErrDisconnected) {
				return refusal
			}
			// A repeated request still learns what became of the first.
			var found bool
			if id, found, err = findByKey(tx, message); err != nil || found {
				return err
			}
			return refusal
		}
		if err := Enqueue(tx, message); err != nil {
			return err
		}
		id, _, err = findByKey(tx, message)
		return err
	})
	if err != nil {
		return DirectDelivery{}, err
	}
	return s.FindDirect(ctx, actor, botID, id)
}

// refuseErasedKey keeps a request that is repeated after its recipient's erasure from sending again.
func (s *Store) refuseErasedKey(tx *gorm.DB, message SingleMessage) error {
	if err := subscriber.BlockErasures(tx, message.BotID); err != nil {
		return err
	}
	erasedKey := subscriber.ErasedKey(s.chatKey, message.Key)
	id, found, err := models.ReadOne[int64](tx.Table("deliveries").Select("id").Where("bot_id = ? AND key = ?", message.BotID, erasedKey))
	if err != nil {
		return fmt.Errorf("read a direct message of bot %d: %w", message.BotID, err)
	}
	if found {
		return models.Conflict("This Idempotency-Key was used for message %d, whose recipient has since been erased.", id)
	}
	return nil
}

// findByKey returns the id of the delivery that has the message's key. It is
// CodeConflict if that is another message.
func findByKey(tx *gorm.DB, message SingleMessage) (id int64, found bool, err error) {
	currentChatID, err := subscriber.CurrentChatID(tx, message.BotID, message.ChatID)
	if err != nil {
		return 0, false, err
	}
	type row struct {
		ID   int64
		Same bool
	}
	stored, found, err := models.ReadOne[row](tx.Raw(`
		SELECT id, chat_id IN (?, ?) AND message = ?::jsonb AND expires_at IS NOT DISTINCT FROM ?::timestamptz AND strict = ? AS same
		FROM deliveries WHERE bot_id = ? AND key = ?`,
		message.ChatID, currentChatID, models.JSON(message.Message), message.ExpiresAt, !message.RisksDuplicate, message.BotID, message.Key))
	if err != nil {
		return 0, false, fmt.Errorf("read a direct message of bot %d: %w", message.BotID, err)
	}
	if found && !stored.Same {
		return 0, false, models.Conflict("This Idempotency-Key was used for message %d, which has another chat, text, expiry or strict.", stored.ID)
	}
	return stored.ID, found, nil
}

// FindDirect returns a direct message to an operator, or CodeNotFound.
func (s *Store) FindDirect(ctx context.Context, actor account.Actor, botID, id int64) (DirectDelivery, error) {
	if err := actor.RequireOnBot(account.SendDirectMessages, botID); err != nil {
		return DirectDelivery{}, err
	}
	return findDirect(s.db.With(ctx), botID, id)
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

func findDirect(tx *gorm.DB, botID, id int64) (DirectDelivery, error) {
	// A closed gate runs no claim, so nothing else would notice the expiry.
	err := tx.Exec(`
		UPDATE deliveries SET status = 'expired', reason = ?, detail = '', changed_at = clock_timestamp()
		WHERE id = ? AND bot_id = ? AND status IN ('pending', 'retry') AND expires_at <= clock_timestamp()`, ReasonExpired, id, botID).Error
	if err != nil {
		return DirectDelivery{}, fmt.Errorf("expire message %d: %w", id, err)
	}
	message, found, err := models.ReadOne[DirectDelivery](tx.Table("deliveries d").Select(deliveryColumns+", d.strict").
		Where("d.id = ? AND d.bot_id = ? AND d.kind = 'direct'", id, botID))
	if err != nil {
		return message, fmt.Errorf("read message %d: %w", id, err)
	}
	if !found {
		return message, models.NotFound("There is no such message.")
	}
	return message, nil
}
