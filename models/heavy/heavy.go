// Package heavy queues the reads that may scan a million rows. However many
// people ask, only a few run at once, and the sender keeps its part of the processor.
//
// A request's context carries the queue. Without one, as in a chore or a command, work runs at once.
package heavy

import (
	"context"
	"sync"
	"time"

	"example.com/sluice/models"
)

const (
	// RetryAfter is how long a caller who got ErrBusy should wait.
	RetryAfter = 5 * time.Second
	// connectionsPerPlace lets a larger pool_max_conns stand for a larger database server.
	connectionsPerPlace = 16
	// longestRest bounds the time for which a place stays empty after a turn.
	longestRest = time.Second
)

// ErrBusy refuses work that found its line full, or waited too long in it. Nothing of it was done.
var ErrBusy = models.Refuse(models.CodeUnavailable, "Sluice is busy with other counts, reports or exports. Nothing was changed. Try again in a few seconds.")

// Line is a kind of work. Each kind waits only for its own, so none can shut out another.
type Line int

// The lines.
const (
	// Scans are counts, forecasts, charts, reports and slow searches.
	Scans Line = iota
	// SmallScans are Scans of a small topic, which are quick and so should not wait behind a million rows.
	SmallScans
	// Exports take a turn for each page.
	Exports
	// Decisions are what counts in order to change something, as a launch does.
	Decisions
)

// Queue is one process's lines.
type Queue struct {
	lines  map[Line]*line
	sender *senderLoad

	mu sync.Mutex
	// unstarted are the shared reads that still wait for their turn.
	unstarted map[Key]*sharedRead
}

// NewQueue returns the queue of a process that opens so many connections.
func NewQueue(connections int) *Queue {
	places := max(1, connections/connectionsPerPlace)
	return &Queue{sender: newSenderLoad(), unstarted: map[Key]*sharedRead{}, lines: map[Line]*line{
		Scans:      {free: places, length: 64, patience: 10 * time.Second, yields: true},
		SmallScans: {free: places, length: 1000, patience: 25 * time.Second, yields: true},
		Exports:    {free: places, length: 64, patience: 25 * time.Second, yields: true},
		Decisions:  {free: places, length: 1000, patience: 20 * time.Second},
	}}
}

// NoteCall tells the queue that the sender has made a call.
func (q *Queue) NoteCall() { q.sender.noteCall() }

// Waiting counts the pieces of work that wait in a line. Equal reads are one.
func (q *Queue) Waiting(kind Line) int { return q.lines[kind].waiters() }

type ticketKey struct{}

type ticket struct {
	queue  *Queue
	caller string
}

// For returns a context whose heavy work waits in q. Callers take turns, so one who asks for much delays mostly themselves.
func (q *Queue) For(ctx context.Context, caller string) context.Context {
	return context.WithValue(ctx, ticketKey{}, ticket{q, caller})
}

// ticketOf finds none inside a transaction, which must neither wait while it holds locks nor be read by others.
func ticketOf(ctx context.Context) (ticket, bool) {
	t, found := ctx.Value(ticketKey{}).(ticket)
	return t, found && !models.IsWithin(ctx)
}

// Do runs work when its turn comes, or returns ErrBusy. Work must not wait for a client.
func Do[T any](ctx context.Context, kind Line, work func(context.Context) (T, error)) (T, error) {
	return inTurn(ctx, kind, (*line).enter, work)
}

// Continue is Do for the next part of something that has begun. It is never refused, and waits as long as ctx lasts.
func Continue[T any](ctx context.Context, kind Line, work func(context.Context) (T, error)) (T, error) {
	return inTurn(ctx, kind, (*line).reenter, work)
}

func inTurn[T any](ctx context.Context, kind Line, enter func(*line, context.Context, string) error, work func(context.Context) (T, error)) (result T, err error) {
	t, queued := ticketOf(ctx)
	if !queued {
		return work(ctx)
	}
	l := t.queue.lines[kind]
	if err := enter(l, ctx, t.caller); err != nil {
		return result, err
	}
	began := time.Now()
	defer func() {
		if l.yields && t.queue.sender.busy() {
			time.AfterFunc(min(time.Since(began), longestRest), l.leave)
		} else {
			l.leave()
		}
	}()
	// Heavy work that this calls is part of the same turn.
	return work(context.WithValue(ctx, ticketKey{}, nil))
}
