package outbox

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

// pace is the messages a second that the lane allows now.
func (l *lane) pace(now time.Time, paid bool) float64 {
	return max(FullPace(l.Rate, l.ReservedRate, paid)*l.share(now), 1)
}

// share is the part of the full pace that the lane has won back.
func (l *lane) share(now time.Time) float64 {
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

// bucket spaces permits evenly. It keeps its state in the stored time that
// next points at, so every process draws from the same one.
type bucket struct {
	next     *time.Time
	interval time.Duration
}

func newBucket(next *time.Time, perSecond float64) bucket {
	return bucket{next: next, interval: time.Duration(float64(time.Second) / perSecond)}
}

// earnedFrom is the time from which unspent permits count.
func (b bucket) earnedFrom(now time.Time) time.Time {
	switch late := now.Sub(*b.next); {
	case late > idleAfter:
		return now
	case late > savings:
		return now.Add(-savings)
	default:
		return *b.next
	}
}

func (b bucket) permits(now time.Time) int {
	if b.next.After(now) {
		return 0
	}
	return int(now.Sub(b.earnedFrom(now))/b.interval) + 1
}

// spend may take more than there is, as an album does; the next permit is then later.
func (b bucket) spend(now time.Time, permits int) {
	*b.next = b.earnedFrom(now).Add(time.Duration(permits) * b.interval)
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func sooner(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}
