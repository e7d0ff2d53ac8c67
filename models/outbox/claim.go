package outbox

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
	"example.com/sluice/models/internal/times"
	"example.com/sluice/models/lane"
)

// WorkRequest is a process's request for work on one lane.
type WorkRequest struct {
	BotID int64
	// Busy counts the lane's jobs that this process has not settled yet.
	Busy int
	// ClaimTime is how long this process's claims may take, if that is too long to keep the pace
	// without reserving permits ahead. With a near database it is zero.
	ClaimTime time.Duration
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
	// Crowds are where queues wait for Store.Sweep.
	Crowds []Crowd
	// Fault is set if the claim failed for this lane alone. The lane should then be left for a while.
	Fault error
}

// Claimer claims deliveries for one process. It is not safe for concurrent use.
type Claimer struct {
	store     *Store
	memory    map[int64]laneMemory
	templates templateCache
	// awakeAt is when the process started, or last failed to reach the database.
	awakeAt time.Time
	// faultedAt is when each lane's claim last failed through a fault of its own.
	faultedAt map[int64]time.Time
}

// NewClaimer returns a Claimer that starts at the head of every queue.
func (s *Store) NewClaimer() *Claimer {
	return &Claimer{store: s, memory: map[int64]laneMemory{}, templates: templateCache{}, awakeAt: time.Now(), faultedAt: map[int64]time.Time{}}
}

// claimTogether claims in one transaction of three round trips: the lanes and their
// broadcasts, the heads of their queues, and what was chosen with the commit.
func (c *Claimer) claimTogether(ctx context.Context, requests []WorkRequest, lockWait time.Duration) ([]Grant, error) {
	var parts []*laneClaim
	var started []int64
	err := models.CatchPanic(func() error {
		var written models.Later[[]int64]
		err := c.store.db.Pipelined(ctx, func(tx *gorm.DB) (err error) {
			if err := beginForAllBots(tx, lockWait); err != nil {
				return err
			}
			if parts, err = c.choose(ctx, tx, requests); err == nil {
				written, err = writeClaim(tx, parts)
			}
			return err
		})
		if err == nil {
			started, err = written()
		}
		return err
	})
	// A commit whose answer was lost may have taken effect.
	if err != nil && !errors.Is(err, models.ErrNoConnection) {
		return nil, err
	}
	slices.Sort(started)
	grants := make([]Grant, len(parts))
	for i, part := range parts {
		if err == nil {
			part.confirmJobs(started)
			if len(part.queues) > 0 {
				c.memory[part.lane.BotID] = part.remember()
			}
		}
		grants[i] = part.grant()
	}
	return grants, err
}

// choose locks the lanes and decides what each sends.
func (c *Claimer) choose(ctx context.Context, tx *gorm.DB, requests []WorkRequest) ([]*laneClaim, error) {
	byBot := make(map[int64]WorkRequest, len(requests))
	for _, request := range requests {
		byBot[request.BotID] = request
	}
	botIDs := slices.Collect(maps.Keys(byBot))
	lock, running := lane.TryLock(tx, botIDs), runningOn(tx, botIDs, c.memory)
	locked, err := lock()
	if err != nil {
		return nil, err
	}
	lanes, lease := locked.Lanes, c.store.limits.lease()
	for _, l := range lanes {
		l.ReserveAhead(byBot[l.BotID].ClaimTime)
		lease = max(lease, c.store.limits.lease()+l.Reach())
	}
	// Intake was cut off as well while the pool looked for another host, though no claim may have failed.
	awakeAt := times.Later(c.awakeAt, c.store.db.MovedAt())
	shared := &claim{
		now: locked.Now, localNow: locked.LocalNow, awakeSince: locked.Now.Add(-time.Since(awakeAt)), lease: lease,
		composer: newComposer(ctx, c.store.db, tx, c.templates),
	}

	parts := make([]*laneClaim, len(lanes))
	var open []*laneClaim
	for i, l := range lanes {
		parts[i] = newLaneClaim(shared, l, byBot[l.BotID].Busy)
		if parts[i].open() {
			open = append(open, parts[i])
		}
	}
	if len(open) == 0 {
		return parts, nil
	}
	runs, err := running()
	if err != nil {
		return nil, err
	}
	for _, part := range open {
		part.layOutQueues(runs, c.memory[part.lane.BotID])
	}
	if err := readQueues(tx, open); err != nil {
		return nil, err
	}
	shared.composer.askAhead(open)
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
	// awakeSince is when this process last regained the database, by the database's clock.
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
// Its result is the ids of the rows that are now sending.
func writeClaim(tx *gorm.DB, parts []*laneClaim) (models.Later[[]int64], error) {
	var changes, setAside []rowChange
	var chosen []int64
	var meters []meter
	lanes := make([]*lane.Lane, len(parts))
	for i, part := range parts {
		lanes[i], changes = part.lane, append(changes, part.changes...)
		for _, q := range part.queues {
			setAside = append(setAside, q.setAside...)
		}
		for _, job := range part.jobs {
			chosen = append(chosen, job.id)
		}
		if len(part.jobs) > 0 || part.probe {
			meters = append(meters, part.meters()...)
		}
	}
	if err := saveMeters(tx, meters); err != nil {
		return nil, err
	}
	if err := writeSetAside(tx, setAside); err != nil {
		return nil, err
	}
	started := func() ([]int64, error) { return nil, nil }
	if len(changes) > 0 {
		started = parts[0].writeRows(tx, changes)
	}
	// IS TRUE keeps the planner from the index of all rows that are sending.
	used := gorm.Expr(`SELECT bot_id, chat_id FROM deliveries WHERE id = ANY (?) AND (status = 'sending') IS TRUE`, models.Array(chosen))
	return started, lane.SaveUsed(tx, lanes, used)
}

// confirmJobs follows the commit. It drops each job whose row is not among the sorted ids, and confirms the others' permits.
func (c *laneClaim) confirmJobs(started []int64) {
	var kept []Job
	for _, job := range c.jobs {
		if _, found := slices.BinarySearch(started, job.id); found {
			c.lane.Confirm(&job.Permit)
			kept = append(kept, job)
		}
	}
	c.jobs = kept
}

// writeRows applies the changes. Its result is the ids of the rows that are now
// sending. Only the lane was locked, not the waiting rows, so it skips a row that
// someone changed after it was read. An erasure shows as another chat id.
func (c *claim) writeRows(tx *gorm.DB, changes []rowChange) models.Later[[]int64] {
	return models.ReadLater[int64](tx, "mark deliveries as sending", `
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
		c.now, c.now, c.now.Add(c.lease), models.JSON(changes))
}
