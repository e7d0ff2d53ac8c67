package outbox

import (
	"context"
	"time"

	"gorm.io/gorm"
)

const (
	strikesToTrip = 3
	maxProbePause = 30 * time.Second
	// maxTrialPause is how long sending may lag the end of an outage that no probe shows.
	maxTrialPause = 5 * time.Minute
	// lostTrialsToRehearse, each after a probe that passed, show that the outage spares getMe.
	lostTrialsToRehearse = 3
	// maxRehearsing keeps a gateway that fails on every rehearsal from stopping the bot for good.
	maxRehearsing = time.Hour
	// ProbeTimeout is how long a probe may take before another process tries one.
	ProbeTimeout = 10 * time.Second
)

// strikes reports whether a verdict suggests that the way to Telegram is broken.
func (v Verdict) strikes() bool {
	return v == NeverWritten || v == Intercepted || v == Unanswered || v == ServerFailed
}

// holdsLane reports whether nothing can be sent until an admin has acted.
func (v Verdict) holdsLane() bool { return v == TokenRefused || v == BotFrozen }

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
		l.Strikes, l.Probes, l.LostTrials, l.ProbePassed = 0, 0, 0, false
		l.allowTrial(now)
		l.holdFor(result.Outcome, result.TokenRevision)
	}
}

// loseTrial puts off the next trial after one that ended as unknown. A probe can
// pass while every send fails, and each trial then costs a recipient, so trials
// grow much rarer than probes do.
func (l *lane) loseTrial(now time.Time) {
	l.LostTrials++
	l.TrialAt = now.Add(doubling(l.LostTrials, maxTrialPause))
}

// allowTrial ends the pause after a lost trial.
func (l *lane) allowTrial(now time.Time) { l.TrialAt = sooner(l.TrialAt, now) }

// rehearses reports whether the probe is to be a send that can reach nobody.
func (l *lane) rehearses(now time.Time) bool {
	return l.LostTrials >= lostTrialsToRehearse && now.Before(l.TrialAt.Add(maxRehearsing))
}

// startFreshTrial gives the trial to a row that has not failed yet, if one is
// due. Otherwise one message that a proxy turns away, such as a large upload,
// could take every trial and keep the whole bot stopped.
func (p *plan) startFreshTrial() error {
	for _, q := range p.queues {
		if row := q.head(); row != nil && row.FailingSince == nil {
			if started, err := p.startNext(q); started || err != nil {
				return err
			}
		}
	}
	return nil
}

// holdFor holds the lane if the outcome calls for it, unless an admin has saved a token since.
func (l *lane) holdFor(outcome Outcome, tokenRevision int) {
	if outcome.Verdict.holdsLane() && tokenRevision >= l.RefusedRevision {
		l.RefusedRevision, l.HoldReason = tokenRevision, outcome.Reason
	}
}

// TryNow ends the pause after a lost trial, for someone who would rather risk
// one more than wait. The caller holds the lane.
func TryNow(tx *gorm.DB, botID int64) error {
	return changeLane(tx, botID, func(l *lane, now time.Time) error {
		if l.LostTrials > 0 {
			l.ProbeAt, l.ProbePassed = now, true
			l.allowTrial(now)
		}
		return nil
	})
}

// SettleProbe records the outcome of the probe that a Grant asked for.
func (s *Store) SettleProbe(ctx context.Context, botID int64, tokenRevision int, outcome Outcome) error {
	return s.db.Tx(ctx, func(tx *gorm.DB) error {
		return changeLane(tx, botID, func(l *lane, now time.Time) error {
			l.holdFor(outcome, tokenRevision)
			switch {
			case !l.tripped():
			case outcome.Verdict != Delivered:
				// Probes show this outage, so the first to pass will be news of its end.
				l.pauseProbes(now)
				l.allowTrial(now)
			case l.TrialAt.After(now):
				l.pauseProbes(now)
				l.ProbeAt = sooner(l.ProbeAt, l.TrialAt)
			default:
				l.ProbeAt, l.ProbePassed = now, true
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
