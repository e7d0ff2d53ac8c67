package lane

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/internal/times"
)

const (
	maxReportedWait = 24 * time.Hour

	actionFloodReported account.Action = "gate.raise"
)

// ReportFlood stores a wait that another program met with the same bot.
// It needs an operator, and refuses a wait over a day as CodeInvalid.
func (s *Store) ReportFlood(ctx context.Context, actor account.Actor, botID, seconds int64) (Gate, error) {
	if err := actor.RequireOn(account.Operator, botID); err != nil {
		return Gate{}, err
	}
	if limit := int64(maxReportedWait.Seconds()); seconds < 0 || seconds > limit {
		return Gate{}, models.Invalid("retry_after", "retry_after must be between 0 and %d seconds, which is a day.", limit)
	}
	err := s.db.Tx(ctx, func(tx *gorm.DB) error {
		return Change(tx, botID, func(l *Lane, now time.Time) error {
			if err := l.Raise(tx, now, time.Duration(seconds)*time.Second); err != nil {
				return err
			}
			summary := fmt.Sprintf("Reported a flood wait of %d s", seconds)
			return account.Audit(tx, actor, account.Event{Action: actionFloodReported, Summary: summary, BotID: botID})
		})
	})
	if err != nil {
		return Gate{}, err
	}
	return s.Gate(ctx, actor, botID)
}

// Raise keeps the bot silent for at least wait. Replicas report 429s in any
// order, so a short wait must never replace a later deadline.
func (l *Lane) Raise(tx *gorm.DB, now time.Time, wait time.Duration) error {
	l.NotBefore = times.Later(l.NotBefore, now.Add(wait))
	err := tx.Exec(`
		WITH extended AS (
			UPDATE flood_waits SET ends_at = @ends
			WHERE bot_id = @bot AND ends_at > @now
			  AND started_at = (SELECT max(started_at) FROM flood_waits WHERE bot_id = @bot)
			RETURNING 1
		)
		INSERT INTO flood_waits (bot_id, started_at, ends_at)
		SELECT @bot, @now, @ends WHERE NOT EXISTS (SELECT FROM extended)
		ON CONFLICT DO NOTHING`,
		sql.Named("bot", l.BotID), sql.Named("now", now), sql.Named("ends", l.NotBefore)).Error
	if err != nil {
		return fmt.Errorf("record a flood wait of bot %d: %w", l.BotID, err)
	}
	return nil
}
