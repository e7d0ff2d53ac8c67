package heavy

import (
	"context"
	"fmt"

	"example.com/sluice/models"
)

// Key says which reads are equal.
type Key struct{ text string }

// KeyOf takes the name of a read, and every value that its result depends on.
func KeyOf(name string, values ...any) Key { return Key{fmt.Sprintf("%s %#v", name, values)} }

// sharedRead is one run of a read, for all who asked for it before it began.
type sharedRead struct {
	// callers counts those who still wait. The Queue's lock guards it.
	callers int
	cancel  context.CancelFunc
	// result and err are set when done is closed.
	done   chan struct{}
	result any
	err    error
}

// Share is Do for a read whose equals, while they wait for their turn, are run once.
// Nobody joins a read that has begun, so a result is never older than its request.
// The read is cancelled when its last caller has gone.
//
// Check the actor's permission first: read runs for other actors too, and must not depend on who
// asks beyond what is in the key. The callers get the same slices and maps, and must not change them.
func Share[T any](ctx context.Context, kind Line, key Key, read func(context.Context) (T, error)) (result T, err error) {
	t, queued := ticketOf(ctx)
	if !queued {
		return read(ctx)
	}
	shared := t.queue.join(ctx, kind, key, func(ctx context.Context) (any, error) { return read(ctx) })
	defer t.queue.part(key, shared)
	select {
	case <-shared.done:
		result, _ = shared.result.(T) // There is none if the read never ran.
		return result, shared.err
	case <-ctx.Done():
		return result, ctx.Err()
	}
}

// join returns the unstarted read with this key, which it queues if there is none.
func (q *Queue) join(ctx context.Context, kind Line, key Key, read func(context.Context) (any, error)) *sharedRead {
	q.mu.Lock()
	defer q.mu.Unlock()
	if shared := q.unstarted[key]; shared != nil {
		shared.callers++
		return shared
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	shared := &sharedRead{callers: 1, cancel: cancel, done: make(chan struct{})}
	q.unstarted[key] = shared
	go func() {
		defer close(shared.done)
		defer q.closeToOthers(key, shared)
		shared.err = models.CatchPanic(func() (err error) {
			shared.result, err = Do(ctx, kind, func(ctx context.Context) (any, error) {
				q.closeToOthers(key, shared)
				return read(ctx)
			})
			return err
		})
	}()
	return shared
}

func (q *Queue) closeToOthers(key Key, shared *sharedRead) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.forget(key, shared)
}

func (q *Queue) part(key Key, shared *sharedRead) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if shared.callers--; shared.callers == 0 {
		q.forget(key, shared)
		shared.cancel()
	}
}

// forget needs the lock. By now the key may be that of a later read.
func (q *Queue) forget(key Key, shared *sharedRead) {
	if q.unstarted[key] == shared {
		delete(q.unstarted, key)
	}
}
