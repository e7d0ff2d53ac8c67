package sender

import (
	"context"
	"sync/atomic"
	"time"

	"example.com/sluice/models/outbox"
)

const (
	// rushJobs in one claim means about 500 messages a second, from where sending needs much of a core.
	rushJobs = 5
	// rushLasts is how long after such a claim the process counts as rushed. It is also the longest rest.
	rushLasts = time.Second
)

// rush knows whether this process is sending fast, so that bulk work can leave it the processor.
type rush struct {
	seenAt atomic.Pointer[time.Time]
}

func (r *rush) note(grants []outbox.Grant) {
	jobs := 0
	for _, grant := range grants {
		jobs += len(grant.Jobs)
	}
	if jobs >= rushJobs {
		r.seenAt.Store(new(time.Now()))
	}
}

func (r *rush) isOn() bool {
	seenAt := r.seenAt.Load()
	return seenAt != nil && time.Since(*seenAt) < rushLasts
}

// yielding has a step rest for as long as it worked, during a rush.
func (r *rush) yielding(step Step) Step {
	return func(ctx context.Context) (bool, error) {
		began := time.Now()
		worked, err := step(ctx)
		if worked && r.isOn() {
			sleep(ctx, min(time.Since(began), rushLasts), nil)
		}
		return worked, err
	}
}
