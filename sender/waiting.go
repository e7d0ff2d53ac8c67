package sender

import (
	"context"
	"log/slog"
	"time"
)

// waker wakes one sleeping goroutine. A wake-up that comes while it is awake is kept for its next sleep.
type waker chan struct{}

func newWaker() waker { return make(waker, 1) }

func (w waker) wake() {
	select {
	case w <- struct{}{}:
	default:
	}
}

// sleep waits for the duration, a wake-up (w may be nil) or the end of ctx.
func sleep(ctx context.Context, duration time.Duration, w waker) {
	select {
	case <-ctx.Done():
	case <-w:
	case <-time.After(duration):
	}
}

const repeatFaultEvery = 30 * time.Second

// faultLog reports a loop's errors without filling the log during an outage.
type faultLog struct {
	log      *slog.Logger
	what     string
	loggedAt time.Time
}

// note takes the result of each round, nil included.
func (f *faultLog) note(err error) {
	switch {
	case err != nil && time.Since(f.loggedAt) > repeatFaultEvery:
		f.log.Error("background work failed and will be retried", "work", f.what, "error", err)
		f.loggedAt = time.Now()
	case err == nil && !f.loggedAt.IsZero():
		f.log.Info("background work recovered", "work", f.what)
		f.loggedAt = time.Time{}
	}
}
