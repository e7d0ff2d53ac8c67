package lane

import (
	"time"

	"example.com/sluice/models/bot"
)

const (
	// headroom keeps calls that bunch up on the way from passing the limit.
	headroom = 0.99
	// maxCatchUp is how much unused time a busy lane may make up for.
	maxCatchUp = 25 * time.Millisecond
	// A lane that was idle for this long makes up for nothing.
	idleAfter = 500 * time.Millisecond

	// After a flood wait the pace is slowdown times the one that Telegram refused.
	// It stays there for steadyFor, is back at the refused pace by retryRefusedAt,
	// and is full by recoveredAt. It climbs most slowly around the refused pace,
	// where another flood wait is most likely.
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
func (l *Lane) pace(paid bool) float64 {
	return max(FullPace(l.Rate, l.ReservedRate, paid)*l.share(), 1)
}

// share is the part of the full pace that the lane allows now: 1, unless it is
// recovering from a flood wait.
func (l *Lane) share() float64 {
	sinceWait := l.now.Sub(l.state.RecoveringSince)
	switch {
	case sinceWait >= recoveredAt:
		return 1
	case sinceWait >= retryRefusedAt:
		gone := float64(sinceWait-retryRefusedAt) / float64(recoveredAt-retryRefusedAt)
		return l.state.RefusedShare + (1-l.state.RefusedShare)*gone*gone
	default:
		left := min(float64(retryRefusedAt-sinceWait)/float64(retryRefusedAt-steadyFor), 1)
		return l.state.RefusedShare * (1 - (1-slowdown)*left*left)
	}
}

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
