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
	longestRest = 2 * time.Second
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
	lines map[Line]*line
	// processor is a second line, which the large reads of all kinds share while the process sends fast.
	// A count and an export at the same moment would take both cores of a small server.
	processor *line
	sendsFast func() bool

	mu sync.Mutex
	// unstarted are the shared reads that still wait for their turn.
	unstarted map[Key]*sharedRead
}

// NewQueue returns the queue of a process that opens so many connections. Reads give way while sendsFast reports true.
func NewQueue(connections int, sendsFast func() bool) *Queue {
	places := max(1, connections/connectionsPerPlace)
	return &Queue{
		lines: map[Line]*line{
			Scans:      {places: places, length: 64, patience: 10 * time.Second},
			SmallScans: {places: places, length: 1000, patience: 25 * time.Second},
			Exports:    {places: places, length: 64, patience: 25 * time.Second},
			Decisions:  {places: places, length: 1000, patience: 20 * time.Second},
		},
		processor: &line{places: places, length: 2 * places, patience: 10 * time.Second},
		sendsFast: sendsFast,
		unstarted: map[Key]*sharedRead{},
	}
}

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
	q, l := t.queue, t.queue.lines[kind]
	if err := enter(l, ctx, t.caller); err != nil {
		return result, err
	}
	if (kind == Scans || kind == Exports) && q.sendsFast() {
		if err := enter(q.processor, ctx, t.caller); err != nil {
			l.leave()
			return result, err
		}
		defer q.processor.leave()
	}
	began := time.Now()
	defer func() {
		if kind != Decisions && q.sendsFast() {
			time.AfterFunc(q.restAfter(time.Since(began)), l.leave)
		} else {
			l.leave()
		}
	}()
	// Heavy work that this calls is part of the same turn.
	return work(context.WithValue(ctx, ticketKey{}, nil))
}

// restAfter is how long a place stays empty after a turn, so that the lines in use, together, work half of the time.
func (q *Queue) restAfter(turn time.Duration) time.Duration {
	inUse := 0
	for _, l := range q.lines {
		if l.inUse() {
			inUse++
		}
	}
	cycle := 2 * turn * time.Duration(inUse)
	return min(cycle-turn, longestRest)
}
