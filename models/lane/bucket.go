package lane

import "time"

const (
	// maxCatchUp is how much unused time a busy lane may make up for.
	maxCatchUp = 25 * time.Millisecond
	// A lane that was idle for this long makes up for nothing.
	idleAfter = 500 * time.Millisecond
)

// Bucket spaces permits evenly. It keeps its state in the stored time that
// next points at, so every process draws from the same one.
type Bucket struct {
	next     *time.Time
	interval time.Duration
}

// NewBucket returns a Bucket that earns perSecond permits a second. The caller
// holds the lane that guards next, and stores next after spending.
func NewBucket(next *time.Time, perSecond float64) Bucket {
	return Bucket{next: next, interval: time.Duration(float64(time.Second) / perSecond)}
}

// earnedFrom is the time from which unspent permits count.
func (b Bucket) earnedFrom(now time.Time) time.Time {
	switch late := now.Sub(*b.next); {
	case late > idleAfter:
		return now
	case late > maxCatchUp:
		return now.Add(-maxCatchUp)
	default:
		return *b.next
	}
}

// Permits is how many permits have been earned and not spent.
func (b Bucket) Permits(now time.Time) int {
	if b.next.After(now) {
		return 0
	}
	return int(now.Sub(b.earnedFrom(now))/b.interval) + 1
}

// Spend uses up permits. It may take more than there are, as an album does; the
// next permit is then later.
func (b Bucket) Spend(now time.Time, permits int) {
	*b.next = b.earnedFrom(now).Add(time.Duration(permits) * b.interval)
}
