package sender

import (
	"context"
	"sync"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/outbox"
)

// faultBackoff spaces the claims of a lane that fails them, since each takes time from the other lanes.
var faultBackoff = models.Backoff{First: faultPause, Longest: 5 * time.Second}

// localLane is what this process knows of one bot: when to ask for work, how much
// of its pool is busy, and the floods that the database may not have heard of.
type localLane struct {
	botID int64
	// waker wakes the dispatcher.
	waker waker
	// The fault logs are the dispatcher's alone.
	tokenFaults, claimFaults faultLog
	drag                     dragWatch

	mu sync.Mutex
	// askAt is zero while the lane waits for a signal.
	askAt time.Time
	// failedClaims counts those in a row. No wake-up has the lane asked before retryAt.
	failedClaims int
	retryAt      time.Time
	// busy counts jobs from their claim until their results are written.
	busy     int
	poolFull bool
	// stopSeenAt is when this process last learned of a 429, a pause or a cancel; unstoredFloods have yet to reach the gate.
	stopSeenAt     time.Time
	unstoredFloods int
	// floodUntil is the latest end of those that no worker has begun to store.
	floodUntil time.Time
	// storingFlood is held by the one worker that stores a flood wait.
	storingFlood sync.Mutex

	credentialsMu sync.Mutex
	credentials   bot.Credentials
}

func (l *localLane) wakeBy(at time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.askBy(at)
}

func (l *localLane) askBy(at time.Time) {
	if l.askAt.IsZero() || at.Before(l.askAt) {
		l.askAt = at
	}
}

// take returns the lane's request if it is due, and otherwise when it will be.
func (l *localLane) take(now time.Time) (request outbox.WorkRequest, due bool, at time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.unstoredFloods > 0 {
		return request, false, time.Time{}
	}
	if l.askAt.IsZero() || l.askAt.After(now) {
		return request, false, l.askAt
	}
	if l.retryAt.After(now) {
		return request, false, l.retryAt
	}
	l.askAt = time.Time{}
	return outbox.WorkRequest{BotID: l.botID, Busy: l.busy}, true, now
}

// accept takes up the answer to a request. A wake-up that came meanwhile stands.
func (l *localLane) accept(request outbox.WorkRequest, grant outbox.Grant) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if freedMeanwhile := l.busy < request.Busy; grant.PoolFull && freedMeanwhile {
		l.askBy(time.Now())
	}
	if grant.Fault == nil {
		l.failedClaims = 0
	} else {
		l.retryAt = time.Now().Add(faultBackoff.After(l.failedClaims))
		l.failedClaims++
		l.askBy(l.retryAt)
	}
	if !grant.Next.IsZero() {
		l.askBy(grant.Next)
	}
	l.busy += len(grant.Jobs)
	l.poolFull = grant.PoolFull
}

// release frees the worker of a job that has been settled.
func (l *localLane) release() {
	l.drag.count(time.Now(), -1, 0)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.busy--
	if l.poolFull {
		l.askBy(time.Now())
		l.waker.wake()
	}
}

// seeFlood stops this process's claims and unstarted calls until stored is called.
func (l *localLane) seeFlood(wait time.Duration) (stored func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.stopSeenAt = time.Now()
	l.unstoredFloods++
	if until := l.stopSeenAt.Add(wait); until.After(l.floodUntil) {
		l.floodUntil = until
	}
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.unstoredFloods--
		l.askBy(time.Now())
		l.waker.wake()
	}
}

// takeFlood returns the later of until and the end of the floods seen since it was last called.
func (l *localLane) takeFlood(until time.Time) time.Time {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.floodUntil.After(until) {
		until = l.floodUntil
	}
	l.floodUntil = time.Time{}
	return until
}

// hearOfStop has unstarted calls given back, after any process has stored a flood wait, a pause or a cancel.
func (l *localLane) hearOfStop() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.stopSeenAt = time.Now()
}

// stoppedSince reports whether a claim that began then may have missed a flood wait, a pause or a cancel.
func (l *localLane) stoppedSince(claimBegan time.Time) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.unstoredFloods > 0 || l.stopSeenAt.After(claimBegan)
}

func (l *localLane) forgetToken() {
	l.credentialsMu.Lock()
	defer l.credentialsMu.Unlock()
	l.credentials = bot.Credentials{}
}

// credentialsOf returns the bot's credentials of at least the given revision.
func (l *localLane) credentialsOf(ctx context.Context, bots *bot.Store, revision int) (bot.Credentials, error) {
	l.credentialsMu.Lock()
	defer l.credentialsMu.Unlock()
	if l.credentials.Revision >= revision {
		return l.credentials, nil
	}
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	// A failure forgets the older ones too, which keeps the lane from being claimed.
	var err error
	l.credentials, err = bots.Credentials(ctx, l.botID)
	return l.credentials, err
}
