package sender

import (
	"context"
	"log/slog"
	"time"
)

// choreTimeout is far above any one step of a chore.
const choreTimeout = 2 * time.Minute

// chore is background work that is safe on any number of replicas at once.
type chore struct {
	name  string
	every time.Duration
	// step reports whether it did something, and is then run again at once.
	step func(ctx context.Context) (worked bool, err error)
	// bell is nil for a chore that no signal concerns.
	bell bell
}

func newChores(config Config) []*chore {
	once := func(work func(context.Context) error) func(context.Context) (bool, error) {
		return func(ctx context.Context) (bool, error) { return false, work(ctx) }
	}
	reaper := config.Outbox.NewReaper()
	reap := func(ctx context.Context) error {
		reaped, err := reaper.Reap(ctx)
		if reaped > 0 {
			config.Log.Warn("leases ran out before their calls were settled", "deliveries", reaped)
		}
		return err
	}
	return []*chore{
		{name: "advance broadcasts", every: time.Second, step: config.Broadcasts.Advance, bell: newBell()},
		{name: "import subscribers", every: 5 * time.Second, step: config.Audience.ImportNext, bell: newBell()},
		{name: "end leases", every: 2 * time.Second, step: once(reap)},
		{name: "fold counts", every: 2 * time.Second, step: once(config.Outbox.FoldCounts)},
		{name: "forget chat rests", every: 10 * time.Second, step: once(config.Outbox.ForgetRests)},
	}
}

func (c *chore) run(ctx context.Context, log *slog.Logger) {
	faults := faultLog{log: log, what: c.name}
	for {
		stepCtx, cancel := context.WithTimeout(ctx, choreTimeout)
		worked, err := c.step(stepCtx)
		cancel()
		if ctx.Err() != nil {
			return
		}
		if faults.note(err); !worked {
			sleep(ctx, c.every, c.bell)
		}
	}
}
