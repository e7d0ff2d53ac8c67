package intake

import (
	"context"
	"sync"
	"time"
)

const (
	// gatheredAtOnce is how many transactions record one bot's webhook calls at a time.
	// More would each be smaller, and a transaction costs far more than an update.
	gatheredAtOnce = 2
	gatherTimeout  = 30 * time.Second
)

// gathering lets the webhook calls of one bot that arrive at about the same time share a transaction.
// None waits for company: it forms while the transactions before it are under way.
type gathering struct {
	turns chan struct{}

	mu   sync.Mutex
	next *gathered
}

// gathered is one transaction's updates. done is closed once each has its outcome.
type gathered struct {
	batch []*conversation
	done  chan struct{}
}

// gatheringOf returns a bot's gathering, which lasts as long as the Receiver.
func (r *Receiver) gatheringOf(botID int64) *gathering {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.gatherings[botID] == nil {
		r.gatherings[botID] = &gathering{turns: make(chan struct{}, gatheredAtOnce)}
	}
	return r.gatherings[botID]
}

// recordWithOthers returns once c has its outcome. The call that opens a batch records it, for all that join.
func (r *Receiver) recordWithOthers(ctx context.Context, c *conversation) {
	g := r.gatheringOf(c.bot.ID)
	mine, opened := g.join(c)
	if !opened {
		<-mine.done
		return
	}
	defer close(mine.done)
	// The others must not fail because this caller has hung up.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), gatherTimeout)
	defer cancel()
	g.inTurn(func() { r.record(ctx, mine.batch) })
	r.reportStored(ctx, mine.batch)
}

func (g *gathering) join(c *conversation) (batch *gathered, opened bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if opened = g.next == nil; opened {
		g.next = &gathered{done: make(chan struct{})}
	}
	g.next.batch = append(g.next.batch, c)
	return g.next, opened
}

// inTurn waits for a turn, closes the open batch to newcomers, and has it recorded.
func (g *gathering) inTurn(record func()) {
	g.turns <- struct{}{}
	defer func() { <-g.turns }()
	g.mu.Lock()
	g.next = nil
	g.mu.Unlock()
	record()
}
