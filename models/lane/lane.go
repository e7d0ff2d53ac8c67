package lane

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
)

// minPoolSize keeps a slow bot's replies from queueing behind one slow call.
const minPoolSize = 8

// Lane is a bot's row in lanes, with the settings that govern it. Whoever
// holds the row's lock decides what the bot sends next.
type Lane struct {
	BotID           int64      `json:"bot_id"`
	NotBefore       time.Time  `json:"not_before"`
	NextSlot        time.Time  `json:"next_slot"`
	NextFreeSlot    time.Time  `json:"next_free_slot"`
	RefusedShare    float64    `json:"refused_share"`
	RecoveringSince time.Time  `json:"recovering_since"`
	Turn            int64      `json:"turn"`
	Strikes         int        `json:"strikes"`
	Probes          int        `json:"probes"`
	ProbeAt         time.Time  `json:"probe_at"`
	ProbePassed     bool       `json:"probe_passed"`
	RefusedRevision int        `json:"refused_revision"`
	HoldReason      HoldReason `json:"hold_reason"`
	LostTrials      int        `json:"lost_trials"`
	TrialAt         time.Time  `json:"trial_at"`
	UnclearFloods   int        `json:"unclear_floods"`
	UnclearFloodAt  time.Time  `json:"unclear_flood_at"`

	TokenRevision int            `json:"-"`
	Username      string         `json:"-"`
	Rate          int            `json:"-"`
	ReservedRate  int            `json:"-"`
	Paid          bool           `json:"-"`
	Timezone      string         `json:"-"`
	QuietHours    bot.QuietHours `json:"-"`
	Intake        bot.Intake     `json:"-" gorm:"embedded"`
}

// Select begins a query for lanes, as l.
const Select = `
	SELECT l.*, b.token_revision, b.username, b.rate, b.reserved_rate, b.paid, b.timezone, b.quiet_hours, ` + bot.IntakeColumns + `
	FROM lanes l
	CROSS JOIN LATERAL (SELECT * FROM bots WHERE id = l.bot_id LIMIT 1) b `

// Held reports whether the lane sends nothing until an admin has acted.
func (l *Lane) Held() bool { return l.RefusedRevision == l.TokenRevision || l.Intake.Disconnected }

// PoolSize is one second of the bot's rate. It bounds what a crash or a silent
// network can leave unknown.
func (l *Lane) PoolSize() int { return max(l.Rate, minPoolSize) }

// Lock takes a bot's lane until tx ends. No claim runs meanwhile, and every
// later one sees what tx wrote.
func Lock(tx *gorm.DB, botID int64) error {
	_, err := lockLane(tx, botID)
	return err
}

func lockLane(tx *gorm.DB, botID int64) (*Lane, error) {
	return Read(tx, botID, "FOR NO KEY UPDATE OF l")
}

// Read returns a lane, read with the given locking clause.
func Read(tx *gorm.DB, botID int64, lock string) (*Lane, error) {
	var found []*Lane
	if err := tx.Raw(Select+`WHERE l.bot_id = ? `+lock, botID).Scan(&found).Error; err != nil {
		return nil, fmt.Errorf("read the lane of bot %d: %w", botID, err)
	}
	if len(found) == 0 {
		return nil, models.NotFound("bot")
	}
	return found[0], nil
}

// Change applies change to a locked lane, and wakes the senders.
func Change(tx *gorm.DB, botID int64, change func(l *Lane, now time.Time) error) error {
	l, err := lockLane(tx, botID)
	if err != nil {
		return err
	}
	now, err := models.Now(tx)
	if err != nil {
		return err
	}
	if err := change(l, now); err != nil {
		return err
	}
	if err := Save(tx, []*Lane{l}); err != nil {
		return err
	}
	return models.Notify(tx, models.LaneHasWork, botID)
}

// Save writes back lanes that tx has locked.
func Save(tx *gorm.DB, lanes []*Lane) error {
	if len(lanes) == 0 {
		return nil
	}
	err := tx.Exec(`
		UPDATE lanes l
		SET not_before = c.not_before, next_slot = c.next_slot, next_free_slot = c.next_free_slot,
		    refused_share = c.refused_share, recovering_since = c.recovering_since, turn = c.turn,
		    strikes = c.strikes, probes = c.probes, probe_at = c.probe_at, probe_passed = c.probe_passed,
		    refused_revision = c.refused_revision, hold_reason = c.hold_reason, lost_trials = c.lost_trials,
		    trial_at = c.trial_at, unclear_floods = c.unclear_floods, unclear_flood_at = c.unclear_flood_at
		FROM json_populate_recordset(NULL::lanes, ?) c
		WHERE l.bot_id = c.bot_id`, models.JSON(lanes)).Error
	if err != nil {
		return fmt.Errorf("save lanes: %w", err)
	}
	return nil
}

// BotIDs returns the id of every connected bot.
func (s *Store) BotIDs(ctx context.Context) ([]int64, error) {
	var botIDs []int64
	if err := s.db.With(ctx).Raw(`SELECT id FROM bots WHERE disconnected_at IS NULL`).Scan(&botIDs).Error; err != nil {
		return nil, fmt.Errorf("list lanes: %w", err)
	}
	return botIDs, nil
}
