package broadcast

import (
	"context"
	"errors"
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/outbox"
)

// chunkSize is the rows that one step of a chore touches: some tens of
// milliseconds of work, so that nothing waits long behind it.
const chunkSize = 2000

// advanceLock is the advisory lock that a step holds. Its parameter is the broadcast's id.
const advanceLock = `hashtextextended('advance broadcast', ?)`

// withOpenCopiesSQL selects the unfinished broadcasts that have a copy to send or to settle. Most of
// them need no step, and hundreds may be running, so they are not read one by one.
const withOpenCopiesSQL = `
	SELECT broadcast_id FROM tallies
	WHERE broadcast_id = ANY (ARRAY(SELECT id FROM broadcasts WHERE status <> 'draft' AND finished_at IS NULL))
	  AND kind = 'copy' AND status IN ('pending', 'retry', 'sending')
	GROUP BY broadcast_id HAVING sum(n) > 0`

// step is a piece of background work on one broadcast. It reports whether it
// did something, in which case there may be more.
type step func(tx *gorm.DB, id int64) (worked bool, err error)

// Advance takes one short step for each broadcast that needs one: it starts
// schedules, enqueues audiences, closes what is cancelled or expired, queues
// amendments, and completes. Call it again at once if it worked. Any number of
// processes may call it.
func (s *Store) Advance(ctx context.Context) (worked bool, err error) {
	tx := s.db.With(ctx)
	live, err := read(tx, selectBroadcasts(tx).
		Where(`(status <> 'draft' AND finished_at IS NULL) OR amend_cursor IS NOT NULL`).
		Where(`status = 'cancelled' OR copy_cursor IS NOT NULL OR amend_cursor IS NOT NULL
			OR (status = 'scheduled' AND starts_at <= now()) OR (launched_at IS NOT NULL AND expires_at <= now())
			OR (status IN ('running', 'paused') AND id NOT IN (`+withOpenCopiesSQL+`))
			OR (status = 'running' AND `+outbox.NearLimitSQL+`)`))
	if err != nil {
		return false, err
	}
	var errs []error
	for _, b := range live {
		for _, next := range b.steps() {
			did, err := s.takeStep(ctx, b.ID, next)
			worked = worked || (did && err == nil)
			if err != nil && !errors.Is(err, errCancelledMeanwhile) {
				errs = append(errs, fmt.Errorf("advance broadcast %d: %w", b.ID, err))
			}
		}
	}
	return worked, errors.Join(errs...)
}

// takeStep does nothing while another process advances the broadcast. It fails
// if it waits long for a lock, since the broadcasts of all bots wait behind it.
func (s *Store) takeStep(ctx context.Context, id int64, next step) (worked bool, err error) {
	err = models.CatchPanic(func() error {
		return s.db.Tx(ctx, func(tx *gorm.DB) (err error) {
			var mine bool
			err = tx.Raw(`SELECT pg_try_advisory_xact_lock(`+advanceLock+`) FROM set_config('lock_timeout', '1s', true)`, id).Scan(&mine).Error
			if err != nil || !mine {
				return err
			}
			worked, err = next(tx, id)
			return err
		})
	})
	return worked, err
}

// steps lists what a broadcast seems to need. It was read without a lock, so each step checks again before it acts.
func (b Broadcast) steps() []step {
	var steps []step
	need := func(needed bool, next step) {
		if needed {
			steps = append(steps, next)
		}
	}
	waiting := b.Counts.Waiting() > 0
	need(b.Status == outbox.BroadcastScheduled, startScheduled)
	need(b.CopyCursor != nil, enqueueChunk)
	need(waiting && (b.Status == outbox.BroadcastCancelled || b.ExpiresAt != nil), closeChunk)
	need(waiting && b.Counts.Sending == 0 && b.Status.Sending() && (b.StarsCap > 0 || b.InCanary), pauseAtLimit)
	need(b.AmendCursor != nil, amendChunk)
	need(b.AmendCursor != nil && b.amendments().Counts().Total < chunkSize, analyzeFirstAmendments)
	need(b.FinishedAt == nil && b.drained(), finish)
	return steps
}

// drained reports whether no copy is left to make, to send or to close.
func (b Broadcast) drained() bool {
	return b.CopyCursor == nil && b.Counts.Open() == 0 && (b.LaunchedAt != nil || b.Status == outbox.BroadcastCancelled)
}

// closeChunk closes some unsent rows of a cancelled or expired broadcast.
// Neither state can be undone, so it needs no lock.
func closeChunk(tx *gorm.DB, id int64) (bool, error) {
	b, err := find(tx, id)
	if err != nil {
		return false, err
	}
	status := outbox.Cancelled
	if b.Status != outbox.BroadcastCancelled {
		now, err := models.Now(tx)
		if err != nil || !b.expired(now) {
			return false, err
		}
		status = outbox.Expired
	}
	closed, err := outbox.CloseCopies(tx, b.BotID, id, status, chunkSize)
	return closed > 0, err
}

// pauseAtLimit pauses a broadcast that has used up its canary or its Stars cap.
// Senders have stopped claiming its copies already; the pause tells the operator why.
func pauseAtLimit(tx *gorm.DB, id int64) (bool, error) {
	b, err := lockAs(tx, account.Sluice(), account.LaunchBroadcasts, id, withLane)
	if err != nil || !b.Status.Sending() || b.Counts.Sending > 0 {
		return false, err
	}
	cause, err := b.limitReached(tx)
	if err != nil || cause == "" {
		return false, err
	}
	return true, outbox.StopBroadcast(tx, id, outbox.Stop{Cause: cause})
}

// limitReached says which limit, if any, keeps the next copy from going.
func (b Broadcast) limitReached(tx *gorm.DB) (outbox.StopCause, error) {
	sending, err := b.content(tx, b.SendingVersion)
	if err != nil {
		return "", err
	}
	return outbox.LimitReached(tx, b.ID, sending.Cost())
}

func finish(tx *gorm.DB, id int64) (bool, error) {
	b, err := lock(tx, id)
	if err != nil || b.FinishedAt != nil || !b.drained() {
		return false, err
	}
	if b.Status == outbox.BroadcastCancelled {
		return true, b.changeStatus(tx, outbox.StatusUpdate{Change: outbox.ChangeFinishCancelled})
	}
	now, err := models.Now(tx)
	// After a halt or a restore a person must decide what happens. Any other pause ends, since no copy is left.
	awaitsChoice := b.Status == outbox.BroadcastHalted || b.StopCause == outbox.StopRestored
	if err != nil || (awaitsChoice && !b.expired(now)) {
		return false, err
	}
	if err := b.changeStatus(tx, outbox.StatusUpdate{Change: outbox.ChangeComplete, At: now}); err != nil {
		return false, err
	}
	finished := Finished{Name: b.Name, Counts: b.Counts}
	if err := b.record(tx, finished); err != nil {
		return false, err
	}
	return true, b.audit(tx, account.Sluice(), actionCompleted, finished.Summary())
}
