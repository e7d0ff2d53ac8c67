package sender

import (
	"context"
	"slices"
	"sync"
	"time"

	"example.com/sluice/models/outbox"
)

const (
	// settleSpacing lets results gather into one transaction.
	settleSpacing = 25 * time.Millisecond
	maxBatch      = 500
	// shutdownGrace is how long a stopping process waits for a database that is down.
	shutdownGrace = 30 * time.Second
)

type queuedResult struct {
	result outbox.Result
	// settled is called once the result is in the database.
	settled func()
}

// settler writes results in small batches, and keeps them until the database
// takes them. Each keeps its worker busy meanwhile, which bounds their number.
type settler struct {
	config Config
	waker  waker

	mu     sync.Mutex
	queued []queuedResult
}

func newSettler(config Config) *settler { return &settler{config: config, waker: newWaker()} }

func (s *settler) add(result outbox.Result, settled func()) {
	s.enqueue([]queuedResult{{result, settled}})
	s.waker.wake()
}

func (s *settler) enqueue(results []queuedResult) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queued = append(s.queued, results...)
}

func (s *settler) take(most int) []queuedResult {
	s.mu.Lock()
	defer s.mu.Unlock()
	batch := slices.Clone(s.queued[:min(most, len(s.queued))])
	s.queued = slices.Delete(s.queued, 0, len(batch))
	return batch
}

// run settles until callsDone is closed and nothing is queued.
func (s *settler) run(ctx context.Context, callsDone <-chan struct{}) {
	faults := faultLog{log: s.config.Log, what: "settle deliveries"}
	var giveUpAt time.Time
	for size := maxBatch; ; {
		select {
		case <-callsDone:
			giveUpAt, callsDone = time.Now().Add(shutdownGrace), nil
		default:
		}
		stopping, began, batch := callsDone == nil, time.Now(), s.take(size)
		if len(batch) == 0 {
			if stopping {
				return
			}
			select {
			case <-s.waker:
			case <-callsDone:
			}
			continue
		}
		err := s.settle(ctx, batch)
		if faults.note(err); err == nil {
			size = min(size*2, maxBatch)
			sleep(ctx, settleSpacing-time.Since(began), nil)
			continue
		}
		// Smaller batches, taken in rotation, keep one bad result from blocking the rest.
		s.enqueue(batch)
		size = max(len(batch)/2, 1)
		if stopping && time.Now().After(giveUpAt) {
			s.config.Log.Error("stopping with results unwritten; their deliveries will become unknown", "results", len(s.queued))
			return
		}
		sleep(ctx, faultPause, nil)
	}
}

func (s *settler) settle(ctx context.Context, batch []queuedResult) error {
	results := make([]outbox.Result, len(batch))
	for i, queued := range batch {
		results[i] = queued.result
	}
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	if err := s.config.Outbox.Settle(ctx, results); err != nil {
		return err
	}
	for _, queued := range batch {
		queued.settled()
	}
	return nil
}
