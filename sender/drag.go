package sender

import (
	"context"
	"errors"
	"sync"
	"time"

	"example.com/sluice/models/installation"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
)

// lockedTooLong is far longer than any use of a lane's lock.
const lockedTooLong = 5 * time.Second

// dragWatch follows what keeps this process from using one lane's pace.
type dragWatch struct {
	mu sync.Mutex
	// These last until a claim succeeds.
	tokenFails, claimsFail bool
	lockedSince            time.Time
	poolFull               bool
	// These are of the time since the last report.
	poolWasFull, databaseWasSlow, swept bool

	// jobs counts those from their claim until their results are written, and calls those
	// among them that wait for Telegram. jobTime and callTime sum each over time, up to countedAt.
	jobs, calls       int
	jobTime, callTime time.Duration
	countedAt         time.Time
}

// count notes jobs or calls that begin, or with negative numbers end.
func (w *dragWatch) count(now time.Time, jobs, calls int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.jobs > 0 {
		passed := now.Sub(w.countedAt)
		w.jobTime += time.Duration(w.jobs) * passed
		w.callTime += time.Duration(w.calls) * passed
	}
	w.jobs, w.calls, w.countedAt = w.jobs+jobs, w.calls+calls, now
}

// call counts a call to Telegram for as long as it runs.
func (w *dragWatch) call(run func()) {
	w.count(time.Now(), 0, 1)
	defer func() { w.count(time.Now(), 0, -1) }()
	run()
}

func (w *dragWatch) noteToken(fails bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.tokenFails = fails
}

// forget drops what only a claim would end, for a lane that is no longer asked.
func (w *dragWatch) forget() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.tokenFails, w.claimsFail, w.poolFull = false, false, false
}

// noteGrant takes the lane's part in a claim, and the time that claims have been taking.
func (w *dragWatch) noteGrant(grant outbox.Grant, claimTime time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.claimsFail, w.lockedSince, w.poolFull = grant.Fault != nil, time.Time{}, grant.PoolFull
	w.poolWasFull = w.poolWasFull || grant.PoolFull
	w.databaseWasSlow = w.databaseWasSlow || claimTime > slowClaim && len(grant.Jobs) > 0
	w.swept = w.swept || len(grant.Crowds) > 0
}

// noteNoGrant takes a claim that failed as a whole or, if err is nil, found the lane locked.
func (w *dragWatch) noteNoGrant(now time.Time, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case errors.Is(err, installation.ErrStandby):
	case errors.Is(err, context.DeadlineExceeded):
		w.databaseWasSlow = true
	case err != nil:
		w.claimsFail = true
	case w.lockedSince.IsZero():
		w.lockedSince = now
	case now.Sub(w.lockedSince) > lockedTooLong:
		w.claimsFail = true
	}
}

// take returns the drag since it was last called, if there was one.
func (w *dragWatch) take(now time.Time) (drag lane.Drag) {
	w.count(now, 0, 0)
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case w.tokenFails:
		drag = lane.DragToken
	case w.claimsFail:
		drag = lane.DragClaimsFail
	case w.poolWasFull && w.callTime > w.jobTime/2:
		drag = lane.DragTelegram
	case w.poolWasFull && w.jobTime > 0, w.databaseWasSlow:
		drag = lane.DragDatabase
	case w.swept:
		drag = lane.DragSweep
	}
	w.poolWasFull, w.databaseWasSlow, w.swept, w.jobTime, w.callTime = w.poolFull, false, false, 0, 0
	return drag
}

// dragChore reports each lane's drag. While no lane has one, it leaves the database alone.
func (d *dispatcher) dragChore() Chore {
	report := func(ctx context.Context) error {
		drags := map[int64]lane.Drag{}
		for _, l := range d.allLanes() {
			if drag := l.drag.take(time.Now()); drag != "" {
				drags[l.botID] = drag
			}
		}
		if len(drags) == 0 {
			return nil
		}
		return d.config.Lanes.ReportDrags(ctx, drags)
	}
	return Chore{Name: "report what slows sending", Every: lane.ReportDragsEvery, Step: Once(report)}
}
