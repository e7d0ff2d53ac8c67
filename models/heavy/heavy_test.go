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
		queue := heavy.NewQueue(16)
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

func TestReadsRestBetweenTurnsOnlyWhileTheSenderIsBusy(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T, ctx context.Context, queue *heavy.Queue) {
		const turn = 100 * time.Millisecond
		twoTurns := func(calls int) time.Duration {
			time.Sleep(time.Minute)
			for range calls {
				queue.NoteCall()
			}
			began := time.Now()
			for range 2 {
				_, err := heavy.Do(ctx, heavy.Exports, func(context.Context) (int, error) {
					time.Sleep(turn)
					return 0, nil
				})
				require.NoError(t, err)
			}
			return time.Since(began)
		}
		require.Equal(t, 3*turn, twoTurns(1000))
		require.Equal(t, 2*turn, twoTurns(30))
	})
}
