package pool

import (
	"context"
	"fmt"
)

const (
	// DefaultConnections is the most that a process opens, unless its URL has pool_max_conns.
	DefaultConnections = 16
	// leastConnections gives each share what it cannot work without, and leaves one spare.
	leastConnections = 10
	// heldSessions are a server's connections outside the pool: one for signals, and one for the right to poll.
	heldSessions = 2
)

// Share is a kind of work that has connections which no other kind can take.
// When those are all in use, it competes with the others for the spare ones.
type Share int

// The shares of a server.
const (
	// Requests are the console and the API.
	Requests Share = iota
	// Sending is the claim, the settler and what workers store.
	Sending
	// Intake is updates, however they arrive, and the journal that their acknowledgement waits for.
	Intake
	// Chores are all background work, enqueueing included.
	Chores
	// Readiness is /readyz, and the check for standby before a call to Telegram. Neither waits for a lock.
	Readiness
)

type shareKey struct{}

// For returns a context whose statements use a share's connections.
func For(ctx context.Context, share Share) context.Context {
	return context.WithValue(ctx, shareKey{}, share)
}

// places has an element for each connection that is in use. Those who wait to add one are served in order.
type places chan struct{}

func (p places) giveBack() { <-p }

type shares struct {
	own   map[Share]places
	spare places
}

// newShares divides the pooled connections. By default there are 14, and 4 of them are spare.
func newShares(pooled int) shares {
	more := (pooled + heldSessions - leastConnections) / 6
	s := shares{own: map[Share]places{}}
	for share, size := range map[Share]int{Requests: 2, Sending: 2 + more, Intake: 1 + more, Chores: 1 + more, Readiness: 1} {
		s.own[share] = make(places, size)
		pooled -= size
	}
	s.spare = make(places, pooled)
	return s
}

// take waits for a place in the context's share, or a spare one. A context with no share is
// that of a command or of the start, which has the whole pool to itself.
func (s shares) take(ctx context.Context) (giveBack func(), err error) {
	share, named := ctx.Value(shareKey{}).(Share)
	if !named {
		return func() {}, nil
	}
	own := s.own[share]
	select {
	case own <- struct{}{}:
		return own.giveBack, nil
	default:
	}
	select {
	case own <- struct{}{}:
		return own.giveBack, nil
	case s.spare <- struct{}{}:
		return s.spare.giveBack, nil
	case <-ctx.Done():
		return nil, fmt.Errorf("wait for a free connection: %w", ctx.Err())
	}
}
