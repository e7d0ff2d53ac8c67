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

// Window is the stretch of time whose permits one transaction gives.
type Window struct{ From, Until time.Time }

// firstSlot is the time of the next permit that can still be used in w.
func (b Bucket) firstSlot(w Window) time.Time {
	switch late := w.From.Sub(*b.next); {
	case late > idleAfter:
		return w.From
	case late > maxCatchUp:
		return w.From.Add(-maxCatchUp)
	default:
		return *b.next
	}
}

// Permits is how many permits are earned by the end of w, and not spent.
func (b Bucket) Permits(w Window) int {
	if b.next.After(w.Until) {
		return 0
	}
	return int(w.Until.Sub(b.firstSlot(w))/b.interval) + 1
}

// Spend uses up permits, and returns the time of the first. It may take more
// than there are, as an album does; the next permit is then later.
func (b Bucket) Spend(w Window, permits int) (slot time.Time) {
	slot = b.firstSlot(w)
	*b.next = slot.Add(time.Duration(permits) * b.interval)
	return slot
}
