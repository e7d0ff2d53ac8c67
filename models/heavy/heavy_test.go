package heavy_test

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/heavy"
)

// inBubble runs a test on a clock of its own, with a context that has a queue.
func inBubble(t *testing.T, test func(t *testing.T, ctx context.Context, queue *heavy.Queue)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		queue := heavy.NewQueue(16, func() bool { return false })
		test(t, queue.For(t.Context(), "ann"), queue)
	})
}

// occupy takes a line's place until release.
func occupy(ctx context.Context, line heavy.Line) (release func()) {
	released := make(chan struct{})
	go func() {
		_, _ = heavy.Do(ctx, line, func(context.Context) (int, error) {
			<-released
			return 0, nil
		})
	}()
	synctest.Wait()
	return func() { close(released) }
}

func one(context.Context) (int, error) { return 1, nil }

func TestALongWaitIsRefusedUnlessTheWorkHasBegun(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T, ctx context.Context, _ *heavy.Queue) {
		release := occupy(ctx, heavy.Exports)
		_, err := heavy.Do(ctx, heavy.Exports, one)
		require.ErrorIs(t, err, heavy.ErrBusy)

		time.AfterFunc(time.Hour, release)
		_, err = heavy.Continue(ctx, heavy.Exports, one)
		require.NoError(t, err)
	})
}

func TestAFullLineRefusesAtOnceAndHoldsUpNoOtherLine(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T, ctx context.Context, _ *heavy.Queue) {
		defer occupy(ctx, heavy.Exports)()
		var refused atomic.Int64
		for range 100 {
			go func() {
				if _, err := heavy.Do(ctx, heavy.Exports, one); errors.Is(err, heavy.ErrBusy) {
					refused.Add(1)
				}
			}()
			synctest.Wait()
		}
		require.EqualValues(t, 100-64, refused.Load())

		defer occupy(ctx, heavy.Scans)()
		_, err := heavy.Do(ctx, heavy.Decisions, one)
		require.NoError(t, err)
	})
}

func TestOneCallersManyReadsDoNotHoldUpAnother(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T, ctx context.Context, queue *heavy.Queue) {
		release := occupy(ctx, heavy.Scans)
		var served []string
		var all sync.WaitGroup
		for _, caller := range []string{"ann", "ann", "ann", "bob"} {
			all.Go(func() {
				_, err := heavy.Do(queue.For(ctx, caller), heavy.Scans, func(context.Context) (int, error) {
					served = append(served, caller)
					return 0, nil
				})
				assert.NoError(t, err)
			})
			synctest.Wait()
		}
		release()
		all.Wait()
		require.Equal(t, []string{"bob", "ann", "ann", "ann"}, served)
	})
}

func TestEqualReadsAreSharedOnlyBeforeTheyBegin(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T, ctx context.Context, _ *heavy.Queue) {
		var runs atomic.Int64
		var all sync.WaitGroup
		results := make([]int64, 5)
		for i, topic := range []string{"news", "news", "news", "sport", "news"} {
			all.Go(func() {
				var err error
				results[i], err = heavy.Share(ctx, heavy.Scans, heavy.KeyOf("count", topic), func(context.Context) (int64, error) {
					time.Sleep(time.Second)
					return runs.Add(1), nil
				})
				assert.NoError(t, err)
			})
			synctest.Wait()
		}
		all.Wait()
		require.Equal(t, []int64{1, 2, 2, 3, 2}, results)
	})
}

func TestASharedReadIsCancelledWhenItsLastCallerGoes(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T, ctx context.Context, _ *heavy.Queue) {
		release := occupy(ctx, heavy.Scans)
		var running atomic.Bool
		ask := func() (leave context.CancelFunc) {
			ctx, leave := context.WithCancel(ctx)
			go func() {
				_, _ = heavy.Share(ctx, heavy.Scans, heavy.KeyOf("count"), func(ctx context.Context) (int, error) {
					running.Store(true)
					defer running.Store(false)
					<-ctx.Done()
					return 0, ctx.Err()
				})
			}()
			synctest.Wait()
			return leave
		}
		first, second := ask(), ask()
		release()
		first()
		synctest.Wait()
		require.True(t, running.Load())
		second()
		synctest.Wait()
		require.False(t, running.Load())

		_, err := heavy.Do(ctx, heavy.Scans, one)
		require.NoError(t, err, "the place was not given back")
	})
}

func TestAPanicInASharedReadFailsOnlyItsCallers(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T, ctx context.Context, _ *heavy.Queue) {
		_, err := heavy.Share(ctx, heavy.Scans, heavy.KeyOf("count"), func(context.Context) (int, error) { panic("out of cheese") })
		require.ErrorIs(t, err, models.ErrPanic)
		_, err = heavy.Share(ctx, heavy.Scans, heavy.KeyOf("count"), one)
		require.NoError(t, err)
	})
}

func TestHeavyWorkInsideATurnDoesNotWaitForAnother(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T, ctx context.Context, _ *heavy.Queue) {
		_, err := heavy.Do(ctx, heavy.Scans, func(ctx context.Context) (int, error) { return heavy.Do(ctx, heavy.Scans, one) })
		require.NoError(t, err)
	})
}

// workload is what clients got done in a minute, who each repeated a turn in their line.
type workload struct {
	mu              sync.Mutex
	worked          map[heavy.Line]time.Duration
	running, atOnce int
}

func runWorkload(t *testing.T, sendsFast bool, turns map[heavy.Line]time.Duration) *workload {
	t.Helper()
	w := &workload{worked: map[heavy.Line]time.Duration{}}
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(heavy.NewQueue(16, func() bool { return sendsFast }).For(t.Context(), "ann"), time.Minute)
		defer cancel()
		var clients sync.WaitGroup
		for line, turn := range turns {
			clients.Go(func() {
				for ctx.Err() == nil {
					_, _ = heavy.Do(ctx, line, func(context.Context) (int, error) {
						w.note(line, 1, turn)
						time.Sleep(turn)
						w.note(line, -1, 0)
						return 0, nil
					})
				}
			})
		}
		clients.Wait()
	})
	return w
}

func (w *workload) note(line heavy.Line, running int, worked time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.running += running
	w.atOnce = max(w.atOnce, w.running)
	w.worked[line] += worked
}

func TestDuringAFastSendLargeReadsRunOneAtATimeAndRestHalfOfIt(t *testing.T) {
	t.Parallel()
	alone := runWorkload(t, true, map[heavy.Line]time.Duration{heavy.Scans: 500 * time.Millisecond})
	assert.InDelta(t, 30, alone.worked[heavy.Scans].Seconds(), 1)

	turns := map[heavy.Line]time.Duration{heavy.Scans: 500 * time.Millisecond, heavy.Exports: 20 * time.Millisecond}
	together := runWorkload(t, true, turns)
	assert.Equal(t, 1, together.atOnce)
	assert.InDelta(t, 15, together.worked[heavy.Scans].Seconds(), 2)
	assert.InDelta(t, 13, together.worked[heavy.Exports].Seconds(), 2, "short turns must not starve beside long ones")

	calm := runWorkload(t, false, turns)
	assert.InDelta(t, 60, calm.worked[heavy.Scans].Seconds(), 1)
	assert.InDelta(t, 60, calm.worked[heavy.Exports].Seconds(), 1)
}

func TestDuringAFastSendOnlyLargeReadsWaitForALongOne(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		ctx := heavy.NewQueue(16, func() bool { return true }).For(t.Context(), "ann")
		release := occupy(ctx, heavy.Exports)
		for _, line := range []heavy.Line{heavy.SmallScans, heavy.Decisions} {
			_, err := heavy.Do(ctx, line, one)
			require.NoError(t, err)
		}
		_, err := heavy.Do(ctx, heavy.Scans, one)
		require.ErrorIs(t, err, heavy.ErrBusy)

		release()
		_, err = heavy.Do(ctx, heavy.Scans, one)
		require.NoError(t, err, "the refused read kept its place")
	})
}
