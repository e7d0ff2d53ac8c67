package sender

import (
	"context"
	"sync/atomic"
	"time"

	"example.com/sluice/models/outbox"
)

const (
	// rushJobs in one claim means about 500 messages a second, from where sending needs much of a core.
	// Claims then come half as often, so a rush goes on down to half that pace.
	rushJobs = 5
	// rushLasts is how long after such a claim the process counts as rushed. It is also the longest rest.
	rushLasts = time.Second
	// rushClaim is the time allowed for each claim of a rush. On a busy processor a few take
	// that long, and a lane can make up for too little of it.
	rushClaim = 40 * time.Millisecond
	// rushSpacing is the time between two claims of a rush. Their permits are reserved ahead, so fewer will do.
	rushSpacing = 20 * time.Millisecond
)

// rush knows whether this process is sending fast, so that its claims reserve ahead and bulk work leaves it the processor.
type rush struct {
	seenAt atomic.Pointer[time.Time]
}

func (r *rush) note(grants []outbox.Grant) {
	if countJobs(grants) >= rushJobs {
		r.seenAt.Store(new(time.Now()))
	}
}

func (r *rush) isOn() bool {
	seenAt := r.seenAt.Load()
	return seenAt != nil && time.Since(*seenAt) < rushLasts
}

func (r *rush) claimSpacing() time.Duration {
	if r.isOn() {
		return rushSpacing
	}
	return claimSpacing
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
