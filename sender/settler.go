package sender

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/outbox"
)

const (
	// settleSpacing lets results gather into one transaction.
	settleSpacing = 25 * time.Millisecond
	maxBatch      = 500
)

type queuedResult struct {
	result outbox.Result
	// settled is called once the result is in the database.
	settled func()
}

// setback is how a bot's results are tried after a failure. Smaller batches,
// taken in rotation, keep one bad result from blocking the rest.
type setback struct {
	size    int
	retryAt time.Time
}

// settler writes results in small batches, and keeps them until the database
// takes them. Each keeps its worker busy meanwhile, which bounds their number.
type settler struct {
	config Config
	waker  waker
	// setbacks has the bots whose results are written apart, since a batch with some of them failed.
	setbacks map[int64]*setback

	mu     sync.Mutex
	queued []queuedResult
}

func newSettler(config Config) *settler {
	return &settler{config: config, waker: newWaker(), setbacks: map[int64]*setback{}}
}

func (s *settler) add(result outbox.Result, settled func()) {
	s.enqueue([]queuedResult{{result, settled}})
	s.waker.wake()
}

func (s *settler) enqueue(results []queuedResult) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queued = append(s.queued, results...)
}

// take removes the first results of the wanted bots from the queue.
func (s *settler) take(most int, wanted func(botID int64) bool) (batch []queuedResult) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queued = slices.DeleteFunc(s.queued, func(queued queuedResult) bool {
		taken := len(batch) < most && wanted(queued.result.Job.BotID)
		if taken {
			batch = append(batch, queued)
		}
		return taken
	})
	return batch
}

func (s *settler) waiting() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.queued)
}

// run settles until resultsIn is closed and nothing is queued, or until ctx ends.
func (s *settler) run(ctx context.Context, resultsIn <-chan struct{}) {
	faults := faultLog{log: s.config.Log, what: "settle deliveries"}
	for ctx.Err() == nil {
		if s.waiting() == 0 {
			select {
			case <-s.waker:
			case <-resultsIn:
				if s.waiting() == 0 {
					return
				}
			}
			continue
		}
		began := time.Now()
		err := s.settleRound(ctx)
		if err != nil || len(s.setbacks) == 0 || s.waiting() == 0 {
			faults.note(err)
		}
		if outbox.ConcernsEveryBot(err) {
			sleep(ctx, faultPause, nil)
		}
		sleep(ctx, settleSpacing-time.Since(began), nil)
	}
	<-resultsIn
	if unwritten := s.waiting(); unwritten > 0 {
		s.config.Log.Error("stopping with results unwritten; their deliveries will become unknown", "results", unwritten)
	}
}

// settleRound writes one batch for all the bots that have had no setback, and one for each other that is due.
func (s *settler) settleRound(ctx context.Context) error {
	batch := s.take(maxBatch, func(botID int64) bool { return s.setbacks[botID] == nil })
	failure := s.settle(ctx, batch)
	if failure != nil {
		for _, queued := range batch {
			s.setbacks[queued.result.Job.BotID] = &setback{size: maxBatch}
		}
	}
	for botID, setback := range s.setbacks {
		if outbox.ConcernsEveryBot(failure) {
			break
		}
		if setback.retryAt.After(time.Now()) {
			continue
		}
		batch := s.take(setback.size, func(id int64) bool { return id == botID })
		if err := s.settle(ctx, batch); err != nil {
			setback.size, setback.retryAt = max(len(batch)/2, 1), time.Now().Add(faultPause)
			failure = fmt.Errorf("bot %d: %w", botID, err)
		} else if setback.size *= 2; len(batch) == 0 || setback.size >= maxBatch {
			delete(s.setbacks, botID)
		}
	}
	return failure
}

// settle writes a batch, or puts it back at the end of the queue.
func (s *settler) settle(ctx context.Context, batch []queuedResult) error {
	if len(batch) == 0 {
		return nil
	}
	results := make([]outbox.Result, len(batch))
	for i, queued := range batch {
		results[i] = queued.result
	}
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	if err := models.CatchPanic(func() error { return s.config.Outbox.Settle(ctx, results) }); err != nil {
		s.enqueue(batch)
		return err
	}
	for _, queued := range batch {
		queued.settled()
	}
	return nil
}
