package subscriber

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
)

const (
	maxKeptPayload = 16 << 10
	maxKeptError   = 500
)

// Update identifies something that Telegram told a bot.
type Update struct {
	BotID, ID, ChatID int64
	// Date is in Unix seconds. A button press has none.
	Date int64
	// Payload is kept only if the update cannot be applied.
	Payload []byte
}

// Receipt is what became of an update.
type Receipt struct {
	// Repeated says that it had been stored before, and was not applied again.
	Repeated bool
	// Failure is why it could not be applied. It is stored all the same.
	Failure error
}

// RecordUpdate stores an update and applies it, once, in one transaction. apply
// gets a key that no other update has. After a nil error the update may be
// confirmed; after any other it must be offered again.
func (s *Store) RecordUpdate(ctx context.Context, update Update, apply func(tx *gorm.DB, key int64) error) (receipt Receipt, err error) {
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		if err := BlockErasures(tx, update.BotID); err != nil {
			return err
		}
		// After an idle week Telegram starts its ids afresh. An id that comes
		// back with a date days later is therefore another update.
		var key int64
		err := tx.Raw(`
			INSERT INTO updates (bot_id, update_id, chat_id, sent_at)
			VALUES (?, ?, ?, COALESCE(to_timestamp(NULLIF(?::bigint, 0)), clock_timestamp()))
			ON CONFLICT (bot_id, update_id) DO UPDATE
			SET id = DEFAULT, chat_id = excluded.chat_id, sent_at = excluded.sent_at, received_at = DEFAULT, error = NULL, payload = NULL
			WHERE excluded.sent_at > updates.sent_at + make_interval(secs => ?)
			RETURNING id`, update.BotID, update.ID, update.ChatID, update.Date, sameRunOfIDs.Seconds()).Scan(&key).Error
		if receipt.Repeated = key == 0; err != nil || receipt.Repeated {
			return err
		}
		receipt.Failure = tx.Transaction(func(tx *gorm.DB) error { return apply(tx, key) })
		if isTransient(receipt.Failure) {
			return receipt.Failure
		}
		if receipt.Failure != nil {
			err = tx.Exec(`UPDATE updates SET error = ?, payload = ? WHERE id = ?`,
				models.Storable(receipt.Failure.Error(), maxKeptError), models.Storable(string(update.Payload), maxKeptPayload), key).Error
			if err != nil {
				return err
			}
		}
		return s.forgetUpdateOfErased(tx, update, key)
	})
	if err != nil {
		return Receipt{}, fmt.Errorf("record update %d: %w", update.ID, err)
	}
	return receipt, nil
}

// isTransient reports whether the same update may succeed when it is tried
// again: a deadlock, a race for a key, a lack of resources, a cancelled query.
// A lost connection needs no mention, since nothing can be stored over it.
func isTransient(err error) bool {
	pgErr, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return false
	}
	for _, class := range []string{"40", "53", "55", "57", "58"} {
		if strings.HasPrefix(pgErr.Code, class) {
			return true
		}
	}
	return pgErr.ConstraintName == "subscribers_chat_unique"
}

// FailedUpdate is an update that could not be applied.
type FailedUpdate struct {
	ID         int64     `json:"id"`
	UpdateID   int64     `json:"update_id"`
	ReceivedAt time.Time `json:"received_at"`
	Error      string    `json:"error"`
	Payload    string    `json:"payload"`
}

// FailedUpdates lists the updates that were kept with an error, newest first.
func (s *Store) FailedUpdates(ctx context.Context, actor account.Actor, botID int64, page models.PageRequest) (models.Page[FailedUpdate], error) {
	if err := bot.RequireAccess(s.db.With(ctx), actor, account.ManageBots, botID); err != nil {
		return models.Page[FailedUpdate]{}, err
	}
	return models.ReadPage(page, math.MaxInt64, func(u FailedUpdate) int64 { return u.ID }, func(after int64, limit int) (found []FailedUpdate, err error) {
		err = s.db.With(ctx).Table("updates").Where("bot_id = ? AND error IS NOT NULL AND id < ?", botID, after).Order("id DESC").Limit(limit).Find(&found).Error
		return found, err
	})
}
