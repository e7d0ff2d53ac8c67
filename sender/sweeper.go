package sender

import (
	"context"
	"errors"
	"sync"

	"example.com/sluice/models/outbox"
)

// sweeper clears away the crowds that this process's claims meet, outside their transaction.
type sweeper struct {
	outbox *outbox.Store
	waker  waker

	mu     sync.Mutex
	crowds map[outbox.QueueID]outbox.Crowd
}

func newSweeper(store *outbox.Store) *sweeper {
	return &sweeper{outbox: store, waker: newWaker(), crowds: map[outbox.QueueID]outbox.Crowd{}}
}

// add has crowds swept, each from the place where its queue waits.
func (s *sweeper) add(crowds []outbox.Crowd) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, crowd := range crowds {
		s.crowds[crowd.Queue] = crowd
		s.waker.wake()
	}
}

// sweep takes one step in each crowd. It drops one that fails, since the next claim meets it again.
func (s *sweeper) sweep(ctx context.Context) (worked bool, err error) {
	s.mu.Lock()
	crowds := s.crowds
	s.crowds = map[outbox.QueueID]outbox.Crowd{}
	s.mu.Unlock()

	var errs []error
	for _, crowd := range crowds {
		rest, more, err := s.outbox.Sweep(ctx, crowd)
		if errs = append(errs, err); more {
			s.goOn(rest)
			worked = true
		}
	}
	return worked, errors.Join(errs...)
}

func (s *sweeper) goOn(rest outbox.Crowd) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, metAgain := s.crowds[rest.Queue]; !metAgain {
		s.crowds[rest.Queue] = rest
	}
}
