package lane

import (
	"math"
	"math/rand/v2"
	"time"
)

// A limiter decides on a call that arrives at some second. It returns the wait to ask for, or 0.
type limiter func(at float64) (wait float64)

func noLimit(float64) float64 { return 0 }

// tokenBucket lets burst seconds of its rate through at once, and at least three calls.
func tokenBucket(rate, burst, wait float64) limiter {
	size := max(math.Floor(rate*burst), 3)
	tokens, filledAt := size, 0.0
	return func(at float64) float64 {
		if tokens, filledAt = min(tokens+(at-filledAt)*rate, size), at; tokens < 1 {
			return wait
		}
		tokens--
		return 0
	}
}

func slidingWindow(rate, seconds, wait float64) limiter {
	var accepted []float64
	return func(at float64) float64 {
		for len(accepted) > 0 && accepted[0] <= at-seconds {
			accepted = accepted[1:]
		}
		if float64(len(accepted)) >= rate*seconds {
			return wait
		}
		accepted = append(accepted, at)
		return 0
	}
}

func fixedWindow(rate, phase, wait float64) limiter {
	var window, accepted float64
	return func(at float64) float64 {
		if now := math.Floor(at + phase); now != window {
			window, accepted = now, 0
		}
		if accepted >= rate {
			return wait
		}
		accepted++
		return 0
	}
}

// strayEvery refuses every nth call, whatever the pace.
func strayEvery(n int, wait float64) limiter {
	calls := 0
	return func(float64) float64 {
		if calls++; calls%n == 0 {
			return wait
		}
		return 0
	}
}

// strayAtRandom refuses one call in n, whatever the pace.
func strayAtRandom(n int, wait float64, seed uint64) limiter {
	random := rand.New(rand.NewPCG(seed, 1))
	return func(float64) float64 {
		if random.IntN(n) == 0 {
			return wait
		}
		return 0
	}
}

// doubling doubles a limiter's wait for each refusal within a minute of the end of the last.
func doubling(inner limiter) limiter {
	factor, endedAt := 1.0, math.Inf(-1)
	return func(at float64) float64 {
		wait := inner(at)
		if wait == 0 {
			return 0
		}
		if factor *= 2; at-endedAt > 60 {
			factor = 1
		}
		endedAt = at + wait*factor
		return wait * factor
	}
}

func both(first, second limiter) limiter {
	return func(at float64) float64 { return max(first(at), second(at)) }
}

const (
	modelLatency = 0.1
	modelJitter  = 0.02
)

// model is a pacer that sends to a limiter, on a made-up clock.
type model struct {
	pacer   pacer
	full    float64
	limiter limiter
	random  *rand.Rand
	// at is the clock, and arrivedAt the latest arrival, in seconds.
	at, arrivedAt float64
	waits         []float64
}

func newModel(rate float64, l limiter, seed uint64) *model {
	return &model{full: rate * 0.99, limiter: l, random: rand.New(rand.NewPCG(seed, 2))}
}

func (m *model) now() time.Time {
	return time.Unix(1e9, 0).Add(duration(m.at))
}

func (m *model) pace() float64 { return m.pacer.pace(m.now(), m.full) }

// send goes on until so many messages were accepted, and returns how many that made a second.
// The calls that follow a refused one until its answer comes are refused too.
func (m *model) send(messages int) (perSecond float64) {
	began := m.at
	for left := messages; left > 0; {
		before := m.pacer.count(m.now(), 1, m.full)
		m.arrivedAt = max(m.arrivedAt, m.at+modelJitter*m.random.Float64())
		wait := m.limiter(m.arrivedAt)
		if wait == 0 {
			m.at += 1 / before.Pace
			left--
			continue
		}
		m.at = m.arrivedAt + modelLatency
		m.pacer.flooded(m.now(), before, wait, m.full)
		m.at += wait
		m.waits = append(m.waits, wait)
	}
	return float64(messages) / (m.at - began)
}
