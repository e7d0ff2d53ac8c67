package outbox

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
)

const (
	// unclearFloodRest is the wait after a flood that names none. It doubles while they repeat.
	unclearFloodRest         = 5 * time.Second
	maxUnclearFloodDoublings = 6
	maxReportedWait          = 24 * time.Hour

	actionFloodReported account.Action = "gate.raise"
)

// FloodWait returns how long the whole lane must wait because of this outcome.
func (o Outcome) FloodWait() (wait time.Duration, flooded bool) {
	if o.Verdict == FloodedUnclearly {
		return unclearFloodRest, true
	}
	return o.Wait, o.Verdict == Flooded
}

// RaiseGate stores the wait that a job's call met, and slows the lane.
func (s *Store) RaiseGate(ctx context.Context, job Job, wait time.Duration) error {
	return s.db.Tx(ctx, func(tx *gorm.DB) error {
		return changeLane(tx, job.BotID, func(l *lane, now time.Time) error {
			// Calls that were in flight together meet one wait, and a chat that
			// keeps drawing 429s says nothing more about the bot's pace.
			slows := !job.claimedAt.Before(l.RecoveringSince) && job.floods == 0
			if err := l.raise(tx, now, wait); err != nil {
				return err
			}
			if slows {
				l.RefusedShare, l.RecoveringSince = l.share(now), l.NotBefore
			}
			return nil
		})
	})
}

// lengthenRest rests the lane for longer with each flood in a row that names no
// wait. Calls that were in flight together count as one.
func (l *lane) lengthenRest(tx *gorm.DB, result Result, now time.Time) error {
	switch verdict := result.Outcome.Verdict; {
	case result.Job.claimedAt.Before(l.UnclearFloodAt):
	case verdict == Delivered:
		l.UnclearFloods = 0
	case verdict == FloodedUnclearly:
		rest := unclearFloodRest << min(l.UnclearFloods, maxUnclearFloodDoublings)
		l.UnclearFloods, l.UnclearFloodAt = l.UnclearFloods+1, now
		return l.raise(tx, now, rest)
	}
	return nil
}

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
		return changeLane(tx, botID, func(l *lane, now time.Time) error {
			if err := l.raise(tx, now, time.Duration(seconds)*time.Second); err != nil {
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

// raise keeps the bot silent for at least wait. Replicas report 429s in any
// order, so a short wait must never replace a later deadline.
func (l *lane) raise(tx *gorm.DB, now time.Time, wait time.Duration) error {
	l.NotBefore = later(l.NotBefore, now.Add(wait))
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
