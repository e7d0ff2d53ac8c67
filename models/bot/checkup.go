package bot

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
)

// checkEvery bounds how long a revoked token or a new name goes unnoticed.
// Telegram announces neither, and an idle bot makes no other call that would tell.
const checkEvery = 20 * time.Second

// TakeCheckups returns the bots that are due for a Checkup, each to one process only.
func (s *Store) TakeCheckups(ctx context.Context) (botIDs []int64, err error) {
	err = s.db.With(ctx).Raw(`
		UPDATE bots SET checked_at = now() WHERE id IN (
			SELECT id FROM bots WHERE disconnected_at IS NULL AND NOT sandbox AND checked_at < now() - make_interval(secs => ?)
			FOR NO KEY UPDATE SKIP LOCKED)
		RETURNING id`, checkEvery.Seconds()).Scan(&botIDs).Error
	if err != nil {
		return nil, fmt.Errorf("find the bots to check: %w", err)
	}
	return botIDs, nil
}

// Checkup asks Telegram whose token this is, and stores a new name. It reports
// whether the token was refused. Any other failure of the call tells nothing.
func (s *Store) Checkup(ctx context.Context, credentials Credentials) (refused bool, err error) {
	identity, unanswered := s.config.Telegram.Identify(ctx, credentials)
	if unanswered != nil {
		return errors.Is(unanswered, ErrTokenRefused), nil
	}
	identity = identity.storable()
	_, err = s.change(ctx, account.Sluice(), credentials.BotID, func(tx *gorm.DB, b Bot) (account.Event, error) {
		renamed := b
		renamed.Username, renamed.Name = identity.Username, identity.Name
		changes := renamed.nameFacts().ChangesSince(b.nameFacts())
		if changes == "" || b.TokenRevision != credentials.Revision {
			return account.Event{}, nil
		}
		if err := tx.Select("username", "name").Updates(&renamed).Error; err != nil {
			return account.Event{}, fmt.Errorf("rename bot %d: %w", b.ID, err)
		}
		return account.Event{Action: "bot.rename", Summary: fmt.Sprintf("%s was renamed in Telegram: %s", b.Handle(), changes)}, nil
	})
	return false, err
}

func (b Bot) nameFacts() models.Facts {
	return models.Facts{{Name: "username", Value: b.Username}, {Name: "name", Value: b.Name}}
}
