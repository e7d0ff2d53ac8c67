package lane

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/internal/times"
)

// unclearBackoff follows floods that name no wait.
var unclearBackoff = models.Backoff{First: 5 * time.Second, Longest: 320 * time.Second}

const (
	maxReportedWait = 24 * time.Hour

	actionFloodReported account.Action = "gate.raise"
)

// StoreFloodWait stores the wait that a permitted call met, and lets the pace learn from it.
// It has a transaction of its own, so that every process stops at once.
func (s *Store) StoreFloodWait(ctx context.Context, permit Permit, wait time.Duration) error {
	return s.db.Pipelined(ctx, func(tx *gorm.DB) error {
		return change(tx, permit.botID, func(l *Lane) error {
			if err := l.extendWait(tx, wait); err != nil {
				return err
			}
			l.judgeWait(permit, wait)
			return nil
		})
	})
}

// countUnclearFloods waits for longer after each flood in a row that names no
// wait. Calls that were in flight together count as one.
func (l *Lane) countUnclearFloods(tx *gorm.DB, result Result) error {
	if result.Permit.givenAt.Before(l.state.UnclearFloodAt) {
		return nil
	}
	if result.Answer.Kind == Accepted {
		l.state.UnclearFloods = 0
	}
	if result.Answer.Kind != FloodedUnclearly {
		return nil
	}
	wait := unclearBackoff.After(l.state.UnclearFloods)
	l.state.UnclearFloods++
	l.state.UnclearFloodAt = l.now
	return l.extendWait(tx, wait)
}

// ReportFlood stores a wait that another program met with the same bot.
// It needs SendDirectMessages, and refuses a wait over a day as CodeInvalid.
func (s *Store) ReportFlood(ctx context.Context, actor account.Actor, botID, seconds int64) (Gate, error) {
	if err := actor.RequireOnBot(account.SendDirectMessages, botID); err != nil {
		return Gate{}, err
	}
	if limit := int64(maxReportedWait.Seconds()); seconds < 0 || seconds > limit {
		return Gate{}, models.Invalid("retry_after", "retry_after must be between 0 and %d seconds, which is a day.", limit)
	}
	err := s.db.Tx(ctx, func(tx *gorm.DB) error {
		return change(tx, botID, func(l *Lane) error {
			if err := l.extendWait(tx, time.Duration(seconds)*time.Second); err != nil {
				return err
			}
			summary := i18n.T("Reported a flood wait of %d s", seconds)
			return account.Audit(tx, actor, account.Deed{Action: actionFloodReported, Summary: summary, BotID: botID})
		})
	})
	if err != nil {
		return Gate{}, err
	}
	return s.Gate(ctx, actor, botID)
}

// extendWait keeps the bot silent for at least wait. Replicas report 429s in any
// order, so a short wait must never replace a later deadline.
func (l *Lane) extendWait(tx *gorm.DB, wait time.Duration) error {
	l.state.NotBefore = times.Later(l.state.NotBefore, l.now.Add(wait))
	err := models.ExecLater(tx, fmt.Sprintf("record a flood wait of bot %d", l.BotID), `
		WITH extended AS (
			UPDATE flood_waits SET ends_at = @ends
			WHERE bot_id = @bot AND ends_at > @now
			  AND started_at = (SELECT max(started_at) FROM flood_waits WHERE bot_id = @bot)
			RETURNING 1
		)
		INSERT INTO flood_waits (bot_id, started_at, ends_at)
		SELECT @bot, @now, @ends WHERE NOT EXISTS (SELECT FROM extended)
		ON CONFLICT DO NOTHING`,
		sql.Named("bot", l.BotID), sql.Named("now", l.now), sql.Named("ends", l.state.NotBefore))
	if err != nil {
		return err
	}
	return models.Notify(tx, models.LaneStopped, l.BotID)
}
