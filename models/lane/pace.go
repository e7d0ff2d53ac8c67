package lane

import (
	"time"

	"example.com/sluice/models/bot"
)

const (
	// headroom keeps calls that bunch up on the way from passing the limit.
	headroom = 0.99
	// savings is how much unused time a busy lane may make up for.
	savings = 25 * time.Millisecond
	// A lane that was idle for this long starts with nothing saved.
	idleAfter = 500 * time.Millisecond

	// After a flood wait the pace is slowdown times the refused one. It stays
	// there for steadyFor, eases up to the refused pace by retryRefusedAt, and
	// leaves that as slowly, to be full again by recoveredAt.
	slowdown       = 0.8
	steadyFor      = 30 * time.Second
	retryRefusedAt = 180 * time.Second
	recoveredAt    = 300 * time.Second
)

// FullPace is the messages a second that a bot may send when nothing slows it.
func FullPace(rate, reservedRate int, paid bool) float64 {
	if !paid {
		rate = min(rate, bot.FreeRate)
	}
	return max(float64(rate-reservedRate)*headroom, 1)
}

// Pace is the messages a second that the lane allows now.
func (l *Lane) Pace(now time.Time, paid bool) float64 {
	return max(FullPace(l.Rate, l.ReservedRate, paid)*l.Share(now), 1)
}

// Share is the part of the full pace that the lane has won back.
func (l *Lane) Share(now time.Time) float64 {
	clean := now.Sub(l.RecoveringSince)
	switch {
	case clean >= recoveredAt:
		return 1
	case clean >= retryRefusedAt:
		gone := float64(clean-retryRefusedAt) / float64(recoveredAt-retryRefusedAt)
		return l.RefusedShare + (1-l.RefusedShare)*gone*gone
	default:
		left := min(float64(retryRefusedAt-clean)/float64(retryRefusedAt-steadyFor), 1)
		return l.RefusedShare * (1 - (1-slowdown)*left*left)
	}
}

// Bucket spaces permits evenly. It keeps its state in the stored time that
// next points at, so every process draws from the same one.
type Bucket struct {
	Next     *time.Time
	interval time.Duration
}

// NewBucket returns a Bucket that earns perSecond permits.
func NewBucket(next *time.Time, perSecond float64) Bucket {
	return Bucket{Next: next, interval: time.Duration(float64(time.Second) / perSecond)}
}

// earnedFrom is the time from which unspent permits count.
func (b Bucket) earnedFrom(now time.Time) time.Time {
	switch late := now.Sub(*b.Next); {
	case late > idleAfter:
		return now
	case late > savings:
		return now.Add(-savings)
	default:
		return *b.Next
	}
}

// Permits is how many have been earned.
func (b Bucket) Permits(now time.Time) int {
	if b.Next.After(now) {
		return 0
	}
	return int(now.Sub(b.earnedFrom(now))/b.interval) + 1
}

// Spend may take more than there is, as an album does; the next permit is then later.
func (b Bucket) Spend(now time.Time, permits int) {
	*b.Next = b.earnedFrom(now).Add(time.Duration(permits) * b.interval)
}
