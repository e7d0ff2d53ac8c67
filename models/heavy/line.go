package heavy

import (
	"context"
	"slices"
	"sync"
	"time"
)

// line gives out a few places, in order of arrival, but not twice running to one caller while another waits.
type line struct {
	places int
	// length is the most who may wait, and patience how long.
	length   int
	patience time.Duration

	mu         sync.Mutex
	taken      int
	waiting    []*waiter
	lastCaller string
}

type waiter struct {
	caller string
	// admitted is closed when the waiter has a place.
	admitted chan struct{}
}

// enter waits for a place, within the line's limits.
func (l *line) enter(ctx context.Context, caller string) error {
	if l.waiters() >= l.length {
		return ErrBusy
	}
	ctx, cancel := context.WithTimeoutCause(ctx, l.patience, ErrBusy)
	defer cancel()
	return l.reenter(ctx, caller)
}

func (l *line) waiters() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.waiting)
}

func (l *line) inUse() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.taken > 0
}

// reenter waits for a place until ctx ends.
func (l *line) reenter(ctx context.Context, caller string) error {
	w := &waiter{caller: caller, admitted: make(chan struct{})}
	l.mu.Lock()
	l.waiting = append(l.waiting, w)
	l.admitNext()
	l.mu.Unlock()

	select {
	case <-w.admitted:
		return nil
	case <-ctx.Done():
		l.withdraw(w)
		return context.Cause(ctx)
	}
}

// withdraw takes w out of the line, or passes on the place that it has just been given.
func (l *line) withdraw(w *waiter) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if at := slices.Index(l.waiting, w); at >= 0 {
		l.waiting = slices.Delete(l.waiting, at, at+1)
		return
	}
	l.taken--
	l.admitNext()
}

func (l *line) leave() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.taken--
	l.admitNext()
}

// admitNext needs the lock.
func (l *line) admitNext() {
	if l.taken == l.places || len(l.waiting) == 0 {
		return
	}
	at := max(0, slices.IndexFunc(l.waiting, func(w *waiter) bool { return w.caller != l.lastCaller }))
	next := l.waiting[at]
	l.waiting = slices.Delete(l.waiting, at, at+1)
	l.taken++
	l.lastCaller = next.caller
	close(next.admitted)
}
