package lane

import (
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/installation"
)

const forUpdate = "FOR NO KEY UPDATE OF l"

// Lock takes a bot's lane until tx ends. No permit is given meanwhile, and whoever
// takes one later sees what tx wrote.
func Lock(tx *gorm.DB, botID int64) error {
	_, err := read(tx, botID, forUpdate)
	return err
}

// TryLock takes the bots' lanes, to give permits, and returns them with the
// database's clock. It leaves out a lane that someone else has locked. On
// standby it returns installation.ErrStandby.
func TryLock(tx *gorm.DB, botIDs []int64) ([]*Lane, time.Time, error) {
	lanes, err := find(tx, `WHERE l.bot_id = ANY (?) `+forUpdate+` SKIP LOCKED`, models.Array(botIDs))
	if err != nil {
		return nil, time.Time{}, fmt.Errorf("lock lanes: %w", err)
	}
	// Checking here means that not even the first permit after a failover is given.
	now, err := installation.NowIfLive(tx)
	if err != nil {
		return nil, time.Time{}, err
	}
	for _, l := range lanes {
		l.now = now
	}
	return lanes, now, nil
}

// SettingsOf reads a bot's settings without locking its lane, or returns CodeNotFound.
func SettingsOf(tx *gorm.DB, botID int64) (Settings, error) {
	l, err := read(tx, botID, "")
	if err != nil {
		return Settings{}, err
	}
	return l.Settings, nil
}

// storedLane is a row of selectLanes.
type storedLane struct {
	Settings Settings `gorm:"embedded"`
	State    state    `gorm:"embedded"`
}

// selectLanes is completed by a WHERE clause.
const selectLanes = `
		SELECT l.*, b.token_revision, b.username, b.rate, b.reserved_rate, b.paid, b.timezone, b.quiet_hours, ` + bot.IntakeColumns + `
		FROM lanes l
		CROSS JOIN LATERAL (SELECT * FROM bots WHERE id = l.bot_id LIMIT 1) b `

// newLane returns a lane whose clock the caller has yet to set.
func newLane(row storedLane) *Lane {
	return &Lane{Settings: row.Settings, state: row.State, chatsFreeAt: map[int64]time.Time{}}
}

func find(tx *gorm.DB, where string, args ...any) ([]*Lane, error) {
	var rows []storedLane
	// Find is quicker than Scan, which formats each statement for the log even when that is off.
	if err := tx.Raw(selectLanes+where, args...).Find(&rows).Error; err != nil {
		return nil, err
	}
	lanes := make([]*Lane, len(rows))
	for i, row := range rows {
		lanes[i] = newLane(row)
	}
	return lanes, nil
}

func read(tx *gorm.DB, botID int64, locking string) (*Lane, error) {
	row, found, err := models.ReadOne[storedLane](tx.Raw(selectLanes+`WHERE l.bot_id = ? `+locking, botID))
	if err != nil {
		return nil, fmt.Errorf("read the lane of bot %d: %w", botID, err)
	}
	if !found {
		return nil, models.NotFound("There is no such bot.")
	}
	return newLane(row), nil
}

// change locks a lane, applies a change to it, saves it and wakes the senders.
func change(tx *gorm.DB, botID int64, apply func(l *Lane) error) error {
	l, err := read(tx, botID, forUpdate)
	if err != nil {
		return err
	}
	if l.now, err = models.Now(tx); err != nil {
		return err
	}
	if err := apply(l); err != nil {
		return err
	}
	l.changed = true
	if err := Save(tx, []*Lane{l}); err != nil {
		return err
	}
	return models.Notify(tx, models.LaneHasWork, botID)
}

// Save stores the lanes that have changed, with their chats' spacing, in one
// statement. The time to start a permit's call runs from here, so save last.
func Save(tx *gorm.DB, lanes []*Lane) error {
	type laneRow struct {
		BotID int64 `json:"bot_id"`
		state
	}
	var rows []laneRow
	spacings := []spacingRow{}
	for _, l := range lanes {
		if l.changed {
			rows = append(rows, laneRow{l.BotID, l.state})
		}
		for chatID, freeAt := range l.chatsFreeAt {
			spacings = append(spacings, spacingRow{BotID: l.BotID, ChatID: chatID, Until: freeAt})
		}
	}
	if len(rows) == 0 {
		return nil
	}
	err := tx.Exec(`
		WITH spaced AS (
			INSERT INTO chat_rests SELECT * FROM json_populate_recordset(NULL::chat_rests, ?)
			ON CONFLICT (bot_id, chat_id) DO UPDATE SET until = EXCLUDED.until
		)
		UPDATE lanes l
		SET not_before = c.not_before, next_slot = c.next_slot, next_free_slot = c.next_free_slot,
		    refused_share = c.refused_share, recovering_since = c.recovering_since, turn = c.turn,
		    strikes = c.strikes, probes = c.probes, probe_at = c.probe_at, probe_passed = c.probe_passed,
		    refused_revision = c.refused_revision, hold_reason = c.hold_reason, lost_trials = c.lost_trials,
		    trial_at = c.trial_at, unclear_floods = c.unclear_floods, unclear_flood_at = c.unclear_flood_at
		FROM json_populate_recordset(NULL::lanes, ?) c
		WHERE l.bot_id = c.bot_id`, models.JSON(spacings), models.JSON(rows)).Error
	if err != nil {
		return fmt.Errorf("save lanes: %w", err)
	}
	for _, l := range lanes {
		l.savedAt = time.Now()
	}
	return nil
}
