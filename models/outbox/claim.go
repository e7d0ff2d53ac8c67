package outbox

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/lane"
)

// stallLimit is how long after its claim a call may still start. Later than
// that, a pause or a flood wait could have been stored unseen.
const stallLimit = 250 * time.Millisecond

// Ask is a process's request for work on one lane.
type Ask struct {
	BotID int64
	// Busy counts the lane's jobs that this process has not settled yet.
	Busy int
}

// Grant answers an Ask.
type Grant struct {
	BotID int64
	Jobs  []Job
	// Probe asks the process to see whether Telegram answers, and to pass the
	// outcome to SettleProbe.
	Probe bool
	// Rehearse says that the probe is to take the way of a send, and reach nobody.
	Rehearse bool
	// PoolFull says to ask again when a job has been settled.
	PoolFull bool
	// Next is when to ask again, by this process's clock. It is zero when
	// nothing is known to be waiting.
	Next time.Time
}

// Claimer claims deliveries for one process. It is not safe for concurrent use.
type Claimer struct {
	store     *Store
	cursors   map[int64]map[queueNumber]cursor
	templates templateCache
	// awakeAt is when the process started, or last failed to reach the database.
	awakeAt time.Time
}

// NewClaimer returns a Claimer that starts at the head of every queue.
func (s *Store) NewClaimer() *Claimer {
	return &Claimer{store: s, cursors: map[int64]map[queueNumber]cursor{}, templates: templateCache{}, awakeAt: time.Now()}
}

// Claim takes what the asked lanes may send now, all in one transaction: fifty
// bots cost little more than one. A lane that someone else has locked gets no
// Grant, and should be asked for again soon.
//
// A failed commit may yet have taken effect, so Claim can return jobs with an
// error. Such jobs are stale from the start, and are given back.
func (c *Claimer) Claim(ctx context.Context, asks []Ask) ([]Grant, error) {
	var plans []*plan
	var startBy time.Time
	err := c.store.db.Tx(ctx, func(tx *gorm.DB) error {
		made, err := c.plan(ctx, tx, asks)
		if err != nil {
			return err
		}
		if err := writePlans(tx, made); err != nil {
			return err
		}
		// Nothing can close the gate before the commit releases the lanes.
		plans, startBy = made, time.Now().Add(stallLimit)
		return nil
	})
	if err != nil {
		c.awakeAt = time.Now()
	}
	grants := make([]Grant, len(plans))
	for i, p := range plans {
		grants[i] = p.grant()
		if err != nil {
			continue
		}
		for j := range grants[i].Jobs {
			grants[i].Jobs[j].startBy = startBy
		}
		if len(p.queues) > 0 {
			c.cursors[p.lane.BotID] = p.cursors()
		}
	}
	return grants, err
}

// plan locks the lanes and decides what each sends.
func (c *Claimer) plan(ctx context.Context, tx *gorm.DB, asks []Ask) ([]*plan, error) {
	if err := pinPlans(tx); err != nil {
		return nil, err
	}
	busy := make(map[int64]int, len(asks))
	for _, ask := range asks {
		busy[ask.BotID] = ask.Busy
	}
	botIDs := slices.Collect(maps.Keys(busy))
	var lanes []*lane.Lane
	// A claim reads with Find: Scan also spells out each statement, for a log that is off.
	err := tx.Raw(lane.Select+`WHERE l.bot_id = ANY (?) FOR NO KEY UPDATE OF l SKIP LOCKED`, models.Array(botIDs)).Find(&lanes).Error
	if err != nil {
		return nil, fmt.Errorf("lock lanes: %w", err)
	}
	// After a failover, this refuses the very first claim.
	now, err := installation.NowIfLive(tx)
	if err != nil {
		return nil, err
	}
	shared := &claim{
		now: now, localNow: time.Now(), awakeSince: now.Add(-time.Since(c.awakeAt)), lease: c.store.limits.lease(),
		composer: newComposer(ctx, c.store.db, tx, c.templates),
	}

	plans := make([]*plan, len(lanes))
	var open []*plan
	for i, l := range lanes {
		plans[i] = newPlan(shared, l, busy[l.BotID])
		if plans[i].open() {
			open = append(open, plans[i])
		}
	}
	if len(open) == 0 {
		return plans, nil
	}
	runs, err := runningOn(tx, botIDs)
	if err != nil {
		return nil, err
	}
	for _, p := range open {
		p.layOutQueues(runs, c.cursors[p.lane.BotID])
	}
	if err := readQueues(tx, open); err != nil {
		return nil, err
	}
	for _, p := range open {
		if err := p.choose(); err != nil {
			return nil, fmt.Errorf("claim for bot %d: %w", p.lane.BotID, err)
		}
	}
	return plans, nil
}

// claim is what the plans of one transaction share.
type claim struct {
	// now is the database's clock, and localNow this process's at that moment.
	now, localNow time.Time
	// awakeSince is the Claimer's awakeAt, by the database's clock.
	awakeSince time.Time
	lease      time.Duration
	composer   *composer
}

// rowChange is what a claim does to one waiting row.
type rowChange struct {
	ID           int64      `json:"id"`
	Was          Status     `json:"was"`
	WasChatID    int64      `json:"was_chat_id"`
	Status       Status     `json:"status"`
	Reason       Reason     `json:"reason"`
	Detail       string     `json:"detail"`
	ChatID       int64      `json:"chat_id"`
	DueAt        time.Time  `json:"due_at"`
	TurnAt       *time.Time `json:"turn_at,omitempty"`
	FailingSince *time.Time `json:"failing_since,omitempty"`
	Version      int        `json:"version"`
	Language     string     `json:"language"`
	// Values are stored only for a row that is sent.
	Values content.Kept `json:"placeholder_values,omitempty"`
	// RestsUntil is set for a row that is sent, and for no other.
	RestsUntil *time.Time `json:"rests_until,omitempty"`
}

// writePlans stores the plans, and drops each job whose row someone changed
// after it was read: only the lane is locked, not the waiting rows. An erasure
// shows as another chat id.
func writePlans(tx *gorm.DB, plans []*plan) error {
	var changes []rowChange
	var lanes []*lane.Lane
	var meters []meter
	for _, p := range plans {
		changes = append(changes, p.changes...)
		if len(p.jobs) > 0 || p.probe {
			lanes, meters = append(lanes, p.lane), append(meters, p.meters()...)
		}
	}
	if err := lane.Save(tx, lanes); err != nil {
		return err
	}
	if err := saveMeters(tx, meters); err != nil {
		return err
	}
	if len(changes) == 0 {
		return nil
	}
	now := plans[0].now
	var started []int64
	err := tx.Raw(`
		WITH changed AS (
			UPDATE deliveries d
			SET status = c.status, reason = c.reason, detail = c.detail, chat_id = c.chat_id, due_at = c.due_at,
			    turn_at = c.turn_at, failing_since = c.failing_since, version = c.version, language = c.language,
			    placeholder_values = CASE WHEN c.status = 'sending' THEN c.placeholder_values ELSE d.placeholder_values END,
			    doubted_version = CASE WHEN c.status = 'sending' AND d.may_have_arrived THEN COALESCE(d.doubted_version, d.version) ELSE d.doubted_version END,
			    changed_at = CASE WHEN c.status = c.was THEN d.changed_at ELSE ? END,
			    claimed_at = CASE WHEN c.status = 'sending' THEN ? ELSE d.claimed_at END,
			    lease_until = CASE WHEN c.status = 'sending' THEN ?::timestamptz END
			FROM json_to_recordset(?) AS c(id bigint, was text, was_chat_id bigint, status text, reason text, detail text,
			     chat_id bigint, due_at timestamptz, turn_at timestamptz, failing_since timestamptz, version integer, language text,
			     placeholder_values jsonb, rests_until timestamptz)
			WHERE d.id = c.id AND d.status = c.was AND d.chat_id = c.was_chat_id
			RETURNING d.id, d.bot_id, d.chat_id, c.rests_until
		), rested AS (
			INSERT INTO chat_rests (bot_id, chat_id, until)
			SELECT bot_id, chat_id, rests_until FROM changed WHERE rests_until IS NOT NULL
			ON CONFLICT (bot_id, chat_id) DO UPDATE SET until = EXCLUDED.until
		)
		SELECT id FROM changed WHERE rests_until IS NOT NULL`,
		now, now, now.Add(plans[0].lease), models.JSON(changes)).Find(&started).Error
	if err != nil {
		return fmt.Errorf("mark deliveries as sending: %w", err)
	}
	slices.Sort(started)
	for _, p := range plans {
		p.jobs = slices.DeleteFunc(p.jobs, func(job Job) bool {
			_, found := slices.BinarySearch(started, job.id)
			return !found
		})
	}
	return nil
}
