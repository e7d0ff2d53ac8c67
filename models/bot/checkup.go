package bot

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
)

// checkEvery bounds how long a revoked token or a new name goes unnoticed.
// Telegram announces neither, and an idle bot makes no other call that would tell.
const checkEvery = 20 * time.Second

// ClaimCheckups returns the bots that are due for a checkup, each to one process only.
func (s *Store) ClaimCheckups(ctx context.Context) (botIDs []int64, err error) {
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

// RecordName stores the username and name that Telegram gave for the bot, if they are new.
func (s *Store) RecordName(ctx context.Context, credentials Credentials, identity Identity) error {
	if identity = identity.storable(); identity.Username == "" {
		return nil
	}
	// The name is nearly always the same, and that needs no lock.
	known, err := Find(s.db.With(ctx), credentials.BotID)
	if err != nil || known.Username == identity.Username && known.Name == identity.Name {
		return err
	}
	_, err = s.change(ctx, account.Sluice(), credentials.BotID, func(tx *gorm.DB, b Bot) (account.Deed, error) {
		renamed := b
		renamed.Username, renamed.Name = identity.Username, identity.Name
		changes := renamed.nameFacts().ChangesSince(b.nameFacts())
		if changes.IsZero() || b.TokenRevision != credentials.Revision {
			return account.Deed{}, nil
		}
		if err := tx.Table("bots").Select("username", "name").Updates(&renamed).Error; err != nil {
			return account.Deed{}, fmt.Errorf("rename bot %d: %w", b.ID, err)
		}
		return account.Deed{Action: "bot.rename", Summary: i18n.T("%s was renamed in Telegram: %s", b.Handle(), changes)}, nil
	})
	return err
}

func (b Bot) nameFacts() models.Facts {
	return models.Facts{{Name: i18n.T("username"), Value: b.Username}, {Name: i18n.T("name"), Value: b.Name}}
}
