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
	// lastChance is how long a stopping process waits for a database that is down.
	lastChance = 30 * time.Second
)

type heldResult struct {
	result outbox.Result
	// settled is called once the result is in the database.
	settled func()
}

// settler writes results in small batches, and holds them until the database
// takes them. Each keeps its worker busy meanwhile, which bounds their number.
type settler struct {
	config Config
	bell   bell

	mu   sync.Mutex
	held []heldResult
}

func newSettler(config Config) *settler { return &settler{config: config, bell: newBell()} }

func (s *settler) add(result outbox.Result, settled func()) {
	s.hold([]heldResult{{result, settled}})
	s.bell.ring()
}

func (s *settler) hold(results []heldResult) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.held = append(s.held, results...)
}

func (s *settler) take(most int) []heldResult {
	s.mu.Lock()
	defer s.mu.Unlock()
	batch := slices.Clone(s.held[:min(most, len(s.held))])
	s.held = slices.Delete(s.held, 0, len(batch))
	return batch
}

// run settles until callsDone is closed and nothing is held.
func (s *settler) run(ctx context.Context, callsDone <-chan struct{}) {
	faults := faultLog{log: s.config.Log, what: "settle deliveries"}
	var giveUpAt time.Time
	for size := maxBatch; ; {
		select {
		case <-callsDone:
			giveUpAt, callsDone = time.Now().Add(lastChance), nil
		default:
		}
		stopping, began, batch := callsDone == nil, time.Now(), s.take(size)
		if len(batch) == 0 {
			if stopping {
				return
			}
			select {
			case <-s.bell:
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
		// Smaller batches, taken in rotation, keep one bad result from holding the rest.
		s.hold(batch)
		size = max(len(batch)/2, 1)
		if stopping && time.Now().After(giveUpAt) {
			s.config.Log.Error("stopping with results unwritten; their deliveries will become unknown", "results", len(s.held))
			return
		}
		sleep(ctx, faultPause, nil)
	}
}

func (s *settler) settle(ctx context.Context, batch []heldResult) error {
	results := make([]outbox.Result, len(batch))
	for i, held := range batch {
		results[i] = held.result
	}
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	if err := s.config.Outbox.Settle(ctx, results); err != nil {
		return err
	}
	for _, held := range batch {
		held.settled()
	}
	return nil
}
