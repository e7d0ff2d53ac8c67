package lane

import (
	"cmp"
	"fmt"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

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

// Locked is the lanes that TryLock took.
type Locked struct {
	Lanes []*Lane
	// Now is the database's clock once they were locked, and LocalNow this process's when it heard so.
	Now, LocalNow time.Time
}

// TryLock takes the bots' lanes, to give permits. It leaves out a lane that
// someone else has locked. On standby its result is installation.ErrStandby.
func TryLock(tx *gorm.DB, botIDs []int64) models.Later[Locked] {
	found := find(tx, "lock lanes", `WHERE l.bot_id = ANY (?) `+forUpdate+` SKIP LOCKED`, models.Array(botIDs))
	// Checking here means that not even the first permit after a failover is given.
	nowIfLive := installation.NowIfLiveLater(tx)
	return func() (locked Locked, err error) {
		if locked.Lanes, err = found(); err != nil {
			return Locked{}, err
		}
		if locked.Now, err = nowIfLive(); err != nil {
			return Locked{}, err
		}
		locked.LocalNow = time.Now()
		for _, l := range locked.Lanes {
			l.now, l.localNow = locked.Now, locked.LocalNow
		}
		return locked, nil
	}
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
		SELECT l.*, b.token_revision, b.username, b.rate, b.reserved_rate, b.paid, b.timezone, b.quiet_hours,
		       ` + bot.TakesCallbacksSQL + ` AS takes_callbacks, ` + bot.IntakeColumns + `
		FROM lanes l
		CROSS JOIN LATERAL (SELECT * FROM bots WHERE id = l.bot_id LIMIT 1) b `

// newLane returns a lane whose clock the caller has yet to set.
func newLane(row storedLane) *Lane {
	l := &Lane{Settings: row.Settings, state: row.State, chatsFreeAt: map[int64]time.Time{}}
	l.followRate()
	return l
}

func find(tx *gorm.DB, what, where string, args ...any) models.Later[[]*Lane] {
	read := models.ReadLater[storedLane](tx, what, selectLanes+where, args...)
	return func() ([]*Lane, error) {
		rows, err := read()
		lanes := make([]*Lane, len(rows))
		for i, row := range rows {
			lanes[i] = newLane(row)
		}
		return lanes, err
	}
}

// lockWhere waits for the lanes' locks, and then reads the clock.
func lockWhere(tx *gorm.DB, what, where string, args ...any) ([]*Lane, error) {
	found := find(tx, what, where+` ORDER BY l.bot_id `+forUpdate, args...)
	now, err := models.ReadLater[time.Time](tx, "read the clock", `SELECT clock_timestamp()`)()
	lanes, lockErr := found()
	if err := cmp.Or(lockErr, err); err != nil {
		return nil, err
	}
	for _, l := range lanes {
		l.now = now[0]
	}
	return lanes, nil
}

func noSuchBot() error { return models.NotFound("There is no such bot.") }

func read(tx *gorm.DB, botID int64, locking string) (*Lane, error) {
	row, found, err := models.ReadOne[storedLane](tx.Raw(selectLanes+`WHERE l.bot_id = ? `+locking, botID))
	if err != nil {
		return nil, fmt.Errorf("read the lane of bot %d: %w", botID, err)
	}
	if !found {
		return nil, noSuchBot()
	}
	return newLane(row), nil
}

// change locks a lane, applies a change to it, saves it and wakes the senders.
func change(tx *gorm.DB, botID int64, apply func(l *Lane) error) error {
	lanes, err := lockWhere(tx, fmt.Sprintf("lock the lane of bot %d", botID), `WHERE l.bot_id = ?`, botID)
	if err != nil {
		return err
	}
	if len(lanes) == 0 {
		return noSuchBot()
	}
	l := lanes[0]
	if err := apply(l); err != nil {
		return err
	}
	l.changed = true
	if err := Save(tx, lanes); err != nil {
		return err
	}
	return models.Notify(tx, models.LaneHasWork, botID)
}

// Save stores the lanes that have changed, with their chats' spacing, in one
// statement. The time to start a permit's call runs from here, so save last.
func Save(tx *gorm.DB, lanes []*Lane) error { return save(tx, lanes, gorm.Expr(`true`)) }

// SaveUsed is Save for a caller that may drop permits. Their pace stays spent, but a chat may
// have been erased meanwhile, so its spacing is stored only if the query used gives its bot's id and its own.
func SaveUsed(tx *gorm.DB, lanes []*Lane, used clause.Expr) error {
	// IS TRUE has the query run once, into a hash table, whatever joins the planner may use.
	return save(tx, lanes, gorm.Expr(`((bot_id, chat_id) IN (?)) IS TRUE`, used))
}

func save(tx *gorm.DB, lanes []*Lane, keepsSpacing clause.Expr) error {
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
	err := models.ExecLater(tx, "save lanes", `
		WITH spaced AS (
			INSERT INTO chat_rests SELECT * FROM json_populate_recordset(NULL::chat_rests, ?) WHERE ?
			ON CONFLICT (bot_id, chat_id) DO UPDATE SET until = EXCLUDED.until
		)
		UPDATE lanes l
		SET not_before = c.not_before, next_slot = c.next_slot, next_free_slot = c.next_free_slot,
		    pacing = c.pacing, turn = c.turn,
		    strikes = c.strikes, probes = c.probes, probe_at = c.probe_at, probe_passed = c.probe_passed,
		    refused_revision = c.refused_revision, hold_reason = c.hold_reason, lost_trials = c.lost_trials,
		    trial_at = c.trial_at, unclear_floods = c.unclear_floods, unclear_flood_at = c.unclear_flood_at
		FROM json_populate_recordset(NULL::lanes, ?) c
		WHERE l.bot_id = c.bot_id`, models.JSON(spacings), keepsSpacing, models.JSON(rows))
	if err != nil {
		return err
	}
	for _, l := range lanes {
		l.savedAt = time.Now()
	}
	return nil
}
