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
	"example.com/sluice/models/lane"
)

// WorkRequest is a process's request for work on one lane.
type WorkRequest struct {
	BotID int64
	// Busy counts the lane's jobs that this process has not settled yet.
	Busy int
}

// Grant answers a WorkRequest.
type Grant struct {
	BotID int64
	Jobs  []Job
	// Probe asks the process to see whether Telegram answers, and to pass the
	// answer to lane.Store.SettleProbe.
	Probe bool
	// ProbeBySend says that the probe is to be a send that can reach nobody, and not getMe.
	ProbeBySend bool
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

// Claim takes what the requested lanes may send now, all in one transaction: fifty
// bots cost little more than one. A lane that someone else has locked gets no
// Grant, and should be asked for again soon.
//
// A failed commit may yet have taken effect, so Claim can return jobs with an
// error. Their permits are never confirmed, so they are given back.
func (c *Claimer) Claim(ctx context.Context, requests []WorkRequest) ([]Grant, error) {
	var parts []*laneClaim
	err := c.store.db.Tx(ctx, func(tx *gorm.DB) error {
		chosen, err := c.choose(ctx, tx, requests)
		if err != nil {
			return err
		}
		if err := writeClaim(tx, chosen); err != nil {
			return err
		}
		parts = chosen
		return nil
	})
	if err != nil {
		c.awakeAt = time.Now()
	}
	grants := make([]Grant, len(parts))
	for i, part := range parts {
		grants[i] = part.grant()
		if err != nil {
			continue
		}
		for j := range grants[i].Jobs {
			part.lane.Confirm(&grants[i].Jobs[j].Permit)
		}
		if len(part.queues) > 0 {
			c.cursors[part.lane.BotID] = part.cursors()
		}
	}
	return grants, err
}

// choose locks the lanes and decides what each sends.
func (c *Claimer) choose(ctx context.Context, tx *gorm.DB, requests []WorkRequest) ([]*laneClaim, error) {
	if err := pinQueryPlans(tx); err != nil {
		return nil, err
	}
	busy := make(map[int64]int, len(requests))
	for _, request := range requests {
		busy[request.BotID] = request.Busy
	}
	botIDs := slices.Collect(maps.Keys(busy))
	lanes, now, err := lane.TryLock(tx, botIDs)
	if err != nil {
		return nil, err
	}
	shared := &claim{
		now: now, localNow: time.Now(), awakeSince: now.Add(-time.Since(c.awakeAt)), lease: c.store.limits.lease(),
		composer: newComposer(ctx, c.store.db, tx, c.templates),
	}

	parts := make([]*laneClaim, len(lanes))
	var open []*laneClaim
	for i, l := range lanes {
		parts[i] = newLaneClaim(shared, l, busy[l.BotID])
		if parts[i].open() {
			open = append(open, parts[i])
		}
	}
	if len(open) == 0 {
		return parts, nil
	}
	runs, err := runningOn(tx, botIDs)
	if err != nil {
		return nil, err
	}
	for _, part := range open {
		part.layOutQueues(runs, c.cursors[part.lane.BotID])
	}
	if err := readQueues(tx, open); err != nil {
		return nil, err
	}
	for _, part := range open {
		if err := part.choose(); err != nil {
			return nil, fmt.Errorf("claim for bot %d: %w", part.lane.BotID, err)
		}
	}
	return parts, nil
}

// claim is what the lanes of one transaction share.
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
	Values content.StoredValues `json:"placeholder_values,omitempty"`
}

// writeClaim stores what was chosen: the meters, the rows, and last the lanes.
func writeClaim(tx *gorm.DB, parts []*laneClaim) error {
	var changes []rowChange
	var meters []meter
	lanes := make([]*lane.Lane, len(parts))
	for i, part := range parts {
		lanes[i], changes = part.lane, append(changes, part.changes...)
		if len(part.jobs) > 0 || part.probe {
			meters = append(meters, part.meters()...)
		}
	}
	if err := saveMeters(tx, meters); err != nil {
		return err
	}
	if len(changes) > 0 {
		started, err := parts[0].writeRows(tx, changes)
		if err != nil {
			return err
		}
		for _, part := range parts {
			part.keepJobs(started)
		}
	}
	return lane.Save(tx, lanes)
}

// keepJobs drops each job whose row is not among the sorted ids.
func (c *laneClaim) keepJobs(started []int64) {
	var kept []Job
	for _, job := range c.jobs {
		if _, found := slices.BinarySearch(started, job.id); found {
			kept = append(kept, job)
		} else {
			c.lane.Discard(job.Permit)
		}
	}
	c.jobs = kept
}

// writeRows applies the changes, and returns the sorted ids of the rows that are now
// sending. Only the lane was locked, not the waiting rows, so it skips a row that
// someone changed after it was read. An erasure shows as another chat id.
func (c *claim) writeRows(tx *gorm.DB, changes []rowChange) ([]int64, error) {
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
			     placeholder_values jsonb)
			WHERE d.id = c.id AND d.status = c.was AND d.chat_id = c.was_chat_id
			RETURNING d.id, d.status
		)
		SELECT id FROM changed WHERE status = 'sending'`,
		c.now, c.now, c.now.Add(c.lease), models.JSON(changes)).Find(&started).Error
	if err != nil {
		return nil, fmt.Errorf("mark deliveries as sending: %w", err)
	}
	slices.Sort(started)
	return started, nil
}
