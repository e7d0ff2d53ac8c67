package lane

import (
	"time"

	"example.com/sluice/models/bot"
)

const (
	// headroom keeps calls that bunch up on the way from passing the limit.
	headroom = 0.99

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
