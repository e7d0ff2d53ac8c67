package intake

import (
	"context"
	"sync"
	"time"
)

const (
	gatherTimeout = 30 * time.Second
	// A batch waits for company for half as long as the last one took, within these bounds.
	shortestLinger, longestLinger = 5 * time.Millisecond, 50 * time.Millisecond
)

// gathering lets the webhook calls of one bot share transactions, which cost far more than an update does.
// One batch is recorded at a time, and the next forms meanwhile.
type gathering struct {
	// turn is held while a batch is closed and recorded. It guards lastTook.
	turn     sync.Mutex
	lastTook time.Duration

	mu   sync.Mutex
	next *gathered
	// callers is how many calls were open when the last batch ended. In a rush each of those
	// connections brings another update at once, so a batch waits a moment for that many. A lone call does not wait.
	callers int
}

// gathered is one batch of updates.
type gathered struct {
	batch []*exchange
	// joined is signalled for each newcomer, and done is closed once each update has its outcome.
	joined, done chan struct{}
}

// gatheringOf returns a bot's gathering, which lasts as long as the Receiver.
func (r *Receiver) gatheringOf(botID int64) *gathering {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.gatherings[botID] == nil {
		r.gatherings[botID] = &gathering{}
	}
	return r.gatherings[botID]
}

// recordWithOthers returns once x has its outcome. The call that opens a batch records it, for all that join.
func (r *Receiver) recordWithOthers(ctx context.Context, x *exchange) {
	g := r.gatheringOf(x.bot.ID)
	mine, opened := g.join(x)
	if !opened {
		<-mine.done
		return
	}
	defer close(mine.done)
	// The others must not fail because this caller has hung up.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), gatherTimeout)
	defer cancel()

	g.turn.Lock()
	defer g.turn.Unlock()
	g.closeBatch(mine)
	began := time.Now()
	r.record(ctx, mine.batch)
	r.reportStored(ctx, mine.batch)
	g.lastTook = time.Since(began)
	g.countCallers(mine)
}

func (g *gathering) join(x *exchange) (batch *gathered, opened bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if opened = g.next == nil; opened {
		g.next = &gathered{joined: make(chan struct{}, 1), done: make(chan struct{})}
	}
	g.next.batch = append(g.next.batch, x)
	select {
	case g.next.joined <- struct{}{}:
	default:
	}
	return g.next, opened
}

// closeBatch returns once no more calls can join the open batch.
func (g *gathering) closeBatch(open *gathered) {
	linger := time.After(min(max(g.lastTook/2, shortestLinger), longestLinger))
	for lingering := true; lingering && !g.hasAllCallers(open); {
		select {
		case <-open.joined:
		case <-linger:
			lingering = false
		}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.next = nil
}

func (g *gathering) hasAllCallers(open *gathered) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(open.batch) >= g.callers
}

func (g *gathering) countCallers(ended *gathered) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.callers = len(ended.batch)
	if g.next != nil {
		g.callers += len(g.next.batch)
	}
}
