package outbox

import (
	"context"
	"time"

	"gorm.io/gorm"
)

const (
	strikesToTrip = 3
	maxProbePause = 30 * time.Second
	// ProbeTimeout is how long a probe may take before another process tries one.
	ProbeTimeout = 10 * time.Second
)

// strikes reports whether a verdict suggests that the way to Telegram is broken.
func (v Verdict) strikes() bool { return v == NeverWritten || v == Unanswered || v == ServerFailed }

// tripped reports whether the breaker has stopped the lane. It then probes at
// growing pauses, and lets one trial delivery follow a probe that passed.
func (l *lane) tripped() bool { return l.Strikes >= strikesToTrip }

func (l *lane) pauseProbes(now time.Time) {
	l.ProbeAt = now.Add(doubling(l.Probes, maxProbePause))
	l.ProbePassed = false
	l.Probes++
}

// hear moves the breaker by the result of a delivery.
func (l *lane) hear(result Result, now time.Time) {
	switch verdict := result.Outcome.Verdict; {
	case verdict == GivenBack || verdict.strikes():
		wasTripped := l.tripped()
		if verdict.strikes() {
			l.Strikes++
		}
		if l.tripped() && (!wasTripped || result.Job.trial) {
			l.pauseProbes(now)
		}
	default:
		l.Strikes, l.Probes, l.ProbePassed = 0, 0, false
		if verdict == TokenRefused {
			l.refuseToken(result.TokenRevision)
		}
	}
}

// refuseToken holds the lane, unless an admin has replaced that token since.
func (l *lane) refuseToken(revision int) { l.RefusedRevision = max(l.RefusedRevision, revision) }

// SettleProbe records the outcome of the probe that a Grant asked for.
func (s *Store) SettleProbe(ctx context.Context, botID int64, tokenRevision int, outcome Outcome) error {
	return s.db.Tx(ctx, func(tx *gorm.DB) error {
		return changeLane(tx, botID, func(l *lane, now time.Time) error {
			if outcome.Verdict == TokenRefused {
				l.refuseToken(tokenRevision)
			}
			switch {
			case !l.tripped():
			case outcome.Verdict == Delivered:
				l.ProbeAt, l.ProbePassed = now, true
			default:
				l.pauseProbes(now)
			}
			if wait, flooded := outcome.FloodWait(); flooded {
				return l.raise(tx, now, wait)
			}
			return nil
		})
	})
}

// doubling is one second, doubled the given number of times, up to limit.
func doubling(times int, limit time.Duration) time.Duration {
	const mostThatFit = 30
	return min(time.Second<<min(times, mostThatFit), limit)
}
