package sender

import (
	"context"
	"time"

	"example.com/sluice/models"
)

// choreTimeout is far above any one step of a chore.
const choreTimeout = 2 * time.Minute

// Step is a short piece of background work. If it worked it is run again at once.
type Step func(ctx context.Context) (worked bool, err error)

// Once makes a Step of work that does all there is in one go.
func Once(work func(context.Context) error) Step {
	return func(ctx context.Context) (bool, error) { return false, work(ctx) }
}

// Chore is background work that is safe on any number of replicas at once.
type Chore struct {
	Name  string
	Every time.Duration
	Step  Step
	// OnStandby lets it run there too. It must then queue and close no delivery.
	OnStandby bool
	// waker is nil for a chore that no signal concerns.
	waker waker
}

func newChores(config Config, rush *rush, sweeper *sweeper) []Chore {
	reaper := config.Outbox.NewReaper()
	reap := func(ctx context.Context) error {
		reaped, err := reaper.Reap(ctx)
		if reaped > 0 {
			config.Log.Warn("leases ran out before their calls were settled", "deliveries", reaped)
		}
		return err
	}
	return append([]Chore{
		{Name: "advance broadcasts", Every: time.Second, Step: config.Broadcasts.Advance, waker: newWaker()},
		{Name: "follow changed clocks", Every: 5 * time.Second, Step: rush.yielding(config.Broadcasts.FollowClocks), waker: newWaker()},
		{Name: "sweep crowded queues", Every: time.Hour, Step: rush.yielding(sweeper.sweep), waker: sweeper.waker},
		{Name: "import subscribers", Every: 5 * time.Second, Step: config.Imports.ImportNext, OnStandby: true, waker: newWaker()},
		{Name: "undo imports", Every: 5 * time.Second, Step: config.Imports.UndoNext, OnStandby: true, waker: newWaker()},
		{Name: "change tags in bulk", Every: time.Minute, Step: taggingStep(config.Taggings, rush), OnStandby: true, waker: newWaker()},
		{Name: "wind up disconnected bots", Every: 10 * time.Second, Step: config.Connections.WindUpRemaining},
		{Name: "check tokens and names", Every: 5 * time.Second, Step: Once(config.checkBots)},
		{Name: "end leases", Every: 2 * time.Second, Step: Once(reap)},
		{Name: "fold counts", Every: 2 * time.Second, Step: Once(config.Outbox.FoldCounts), OnStandby: true},
		{Name: "prune chat spacing", Every: 10 * time.Second, Step: Once(config.Lanes.PruneSpacing)},
		{Name: "forget replies to erased people", Every: 10 * time.Second, Step: Once(config.Outbox.ForgetReplies)},
	}, config.Chores...)
}

func (c Chore) run(ctx context.Context, config Config) {
	faults := faultLog{log: config.Log, what: c.Name}
	for ctx.Err() == nil {
		if config.OnStandby() && !c.OnStandby {
			sleep(ctx, faultPause, nil)
			continue
		}
		stepCtx, cancel := context.WithTimeout(ctx, choreTimeout)
		var worked bool
		err := models.CatchPanic(func() (err error) {
			worked, err = c.Step(stepCtx)
			return err
		})
		cancel()
		if ctx.Err() != nil {
			return
		}
		if faults.note(err); !worked {
			sleep(ctx, c.Every, c.waker)
		}
	}
}
