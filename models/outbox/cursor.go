package outbox

import "time"

const (
	// commitLag is how long after its due time a row may become visible and
	// still be ahead of every cursor. A rewind finds the later ones.
	commitLag   = 5 * time.Second
	rewindEvery = 30 * time.Second
	// maxLookahead bounds the rows that one claim passes over in one queue.
	maxLookahead = 200
)

// position is a place in the order of a queue. The zero position is before every row.
type position struct {
	dueAt time.Time
	id    int64
}

// cursor is where a process takes up a queue. While an old transaction such as
// a backup is open, the index keeps an entry for every row already sent, and
// reading from its head would walk them all on each claim.
type cursor struct {
	// No row waits before first.
	first position
	// lap is how far a queue that skips rows has been read, and zero between laps.
	lap               position
	readAt, rewoundAt time.Time
	// lookahead is the rows to read beyond the permits, for those passed over.
	lookahead int
}

// from is where the next read begins.
func (c cursor) from() position {
	if c.lap.id != 0 {
		return c.lap
	}
	return c.first
}

// advanced is the cursor for the next claim.
func (q *queue) advanced(now time.Time) cursor {
	if !q.hadDueRow(now) && now.Sub(q.cursor.rewoundAt) > rewindEvery {
		return cursor{readAt: now, rewoundAt: now}
	}
	next := cursor{
		first: position{dueAt: now.Add(-commitLag)}, readAt: now, rewoundAt: q.cursor.rewoundAt,
		lookahead: min(max(2*q.passedOver, q.cursor.lookahead*3/4), maxLookahead),
	}
	if q.first != nil && q.first.DueAt.Before(next.first.dueAt) {
		next.first = q.first.position()
	}
	switch {
	case !q.skipsResting():
	case q.crowded:
		next.lap = q.setAsideFrom
	case !q.lapEnded(now):
		next.lap = q.rows[min(q.taken, len(q.rows)-1)].position()
	}
	return next
}
