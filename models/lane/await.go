package lane

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/internal/times"
)

// longestAwaited is the longest flood wait that AwaitPermit sits out.
const longestAwaited = time.Minute

// AwaitPermit returns once one unpaid call of so many messages may start, for a caller that has no
// queue. It goes ahead of the bot's deliveries. A bot that cannot call soon is CodeConflict.
func (s *Store) AwaitPermit(ctx context.Context, botID, chatID int64, messages int) (Permit, error) {
	for {
		permit, wait, err := s.tryPermit(ctx, botID, Request{Chat: Chat{ID: chatID}, Messages: messages})
		if err != nil {
			return Permit{}, err
		}
		select {
		case <-ctx.Done():
			return Permit{}, ctx.Err()
		case <-time.After(max(wait, time.Until(permit.StartAt()))):
		}
		if !permit.Expired() {
			return permit, nil
		}
	}
}

// tryPermit returns a permit, or else an expired one and how long to wait.
func (s *Store) tryPermit(ctx context.Context, botID int64, request Request) (permit Permit, wait time.Duration, err error) {
	var locked *Lane
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		if err := installation.RequireLive(tx); err != nil {
			return err
		}
		return change(tx, botID, func(l *Lane) error {
			locked, l.localNow = l, time.Now()
			err := tx.Raw(`SELECT COALESCE(`+StoredFreeAtSQL("?", "?")+`, 'epoch')`, botID, request.Chat.ID).Scan(&request.Chat.StoredFreeAt).Error
			if err != nil {
				return fmt.Errorf("read a chat's spacing: %w", err)
			}
			wait = times.Later(l.state.NotBefore, l.ChatFreeAt(request.Chat)).Sub(l.now)
			switch {
			case l.OnHold():
				return models.Conflict("The bot is held. Its page says why.")
			case l.Tripped():
				return models.Conflict("The bot's calls have been failing, so it is stopped until Telegram answers again.")
			case wait > longestAwaited:
				return models.Conflict("Telegram has told the bot to wait, and %d s of that are left.", int(wait.Seconds()))
			case wait <= 0:
				permit = l.give(request)
			}
			return nil
		})
	})
	if err == nil && wait <= 0 {
		locked.Confirm(&permit)
	}
	return permit, wait, err
}
