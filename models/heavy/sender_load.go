package heavy

import (
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
)

// busyRate is the calls a second above which the sender needs much of a core.
const busyRate = 200

// senderLoad knows whether this process has been sending fast.
type senderLoad struct {
	calm   *rate.Limiter
	busyAt atomic.Pointer[time.Time]
}

func newSenderLoad() *senderLoad { return &senderLoad{calm: rate.NewLimiter(busyRate, busyRate)} }

func (s *senderLoad) noteCall() {
	if !s.calm.Allow() {
		s.busyAt.Store(new(time.Now()))
	}
}

func (s *senderLoad) busy() bool {
	at := s.busyAt.Load()
	return at != nil && time.Since(*at) < time.Second
}
