package sender

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

// runningChore is an hourly chore in a synctest bubble.
type runningChore struct {
	Chore
	standby atomic.Bool
	steps   atomic.Int64
}

// start runs the chore. step is told how many steps have begun, its own included.
func (c *runningChore) start(t *testing.T, step func(ctx context.Context, n int64) (bool, error)) (stop func(), done <-chan struct{}) {
	c.Every, c.waker = time.Hour, newWaker()
	c.Step = func(ctx context.Context) (bool, error) { return step(ctx, c.steps.Add(1)) }
	config := Config{Log: slog.New(slog.DiscardHandler), OnStandby: c.standby.Load}
	return start(t, func(ctx context.Context) { c.run(ctx, config) })
}

// stepsAfter lets time pass, and returns how many steps have begun.
func (c *runningChore) stepsAfter(duration time.Duration) int {
	time.Sleep(duration)
	synctest.Wait()
	return int(c.steps.Load())
}

func findNothing(context.Context, int64) (bool, error) { return false, nil }

func TestChoreRepeatsAtOnceWhileItFindsWorkAndThenAtItsInterval(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c runningChore
		c.start(t, func(_ context.Context, n int64) (bool, error) { return n < 3, nil })
		assert.Equal(t, 3, c.stepsAfter(0))
		assert.Equal(t, 3, c.stepsAfter(time.Hour-time.Second))
		assert.Equal(t, 4, c.stepsAfter(time.Second))
	})
}

func TestChoreIsWokenWhileItSleepsAndWhileItWorks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c runningChore
		c.start(t, func(context.Context, int64) (bool, error) {
			time.Sleep(time.Second)
			return false, nil
		})
		assert.Equal(t, 1, c.stepsAfter(time.Minute))

		c.waker.wake()
		assert.Equal(t, 2, c.stepsAfter(0))

		// The second step is still running, and may already have looked for work.
		c.waker.wake()
		assert.Equal(t, 3, c.stepsAfter(time.Minute))
	})
}

func TestChoreGoesOnAfterAStepThatHangs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c runningChore
		c.start(t, func(ctx context.Context, _ int64) (bool, error) {
			<-ctx.Done()
			return false, errors.New("the database is silent")
		})
		assert.Equal(t, 2, c.stepsAfter(choreTimeout+time.Hour))
	})
}

func TestOnlyChoresMarkedForStandbyRunThere(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var marked, unmarked runningChore
		marked.OnStandby = true
		for _, c := range []*runningChore{&marked, &unmarked} {
			c.standby.Store(true)
			c.start(t, findNothing)
		}
		assert.Equal(t, 1, marked.stepsAfter(0))
		assert.Zero(t, unmarked.stepsAfter(time.Minute))

		unmarked.standby.Store(false)
		assert.Equal(t, 1, unmarked.stepsAfter(faultPause))
	})
}

func TestSleepingChoreStopsAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c runningChore
		stop, done := c.start(t, findNothing)
		synctest.Wait()
		stop()
		assert.Equal(t, 1, c.stepsAfter(0))
		assert.True(t, isClosed(done))
	})
}
