package outbox

import (
	"context"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models/internal/times"
	"example.com/sluice/models/lane"
)

const (
	// unclearFloodRest is the wait after a flood that names none. It doubles while they repeat.
	unclearFloodRest         = 5 * time.Second
	maxUnclearFloodDoublings = 6
)

// strikes reports whether a verdict suggests that the way to Telegram is broken.
func (v Verdict) strikes() bool {
	return v == NeverWritten || v == Intercepted || v == Unanswered || v == ServerFailed
}

// holdsLane reports whether nothing can be sent until an admin has acted.
func (v Verdict) holdsLane() bool { return v == TokenRefused || v == BotFrozen }

// hear moves the breaker by the result of a delivery.
func hear(l *lane.Lane, result Result, now time.Time) {
	switch verdict := result.Outcome.Verdict; {
	case verdict == GivenBack || verdict.strikes():
		wasTripped := l.Tripped()
		if verdict.strikes() {
			l.Strikes++
		}
		if l.Tripped() && (!wasTripped || result.Job.trial) {
			l.PauseProbes(now)
		}
	default:
		l.Strikes, l.Probes, l.LostTrials, l.ProbePassed = 0, 0, 0, false
		l.AllowTrial(now)
		holdFor(l, result.Outcome, result.TokenRevision)
	}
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
func holdFor(l *lane.Lane, outcome Outcome, tokenRevision int) {
	if outcome.Verdict.holdsLane() && tokenRevision >= l.RefusedRevision {
		l.RefusedRevision, l.HoldReason = tokenRevision, lane.HoldReason(outcome.Reason)
	}
}

// SettleProbe records the outcome of the probe that a Grant asked for.
func (s *Store) SettleProbe(ctx context.Context, botID int64, tokenRevision int, outcome Outcome) error {
	return s.db.Tx(ctx, func(tx *gorm.DB) error {
		return lane.Change(tx, botID, func(l *lane.Lane, now time.Time) error {
			holdFor(l, outcome, tokenRevision)
			switch {
			case !l.Tripped():
			case outcome.Verdict != Delivered:
				// Probes show this outage, so the first to pass will be news of its end.
				l.PauseProbes(now)
				l.AllowTrial(now)
			case l.TrialAt.After(now):
				l.PauseProbes(now)
				l.ProbeAt = times.Sooner(l.ProbeAt, l.TrialAt)
			default:
				l.ProbeAt, l.ProbePassed = now, true
			}
			if wait, flooded := outcome.FloodWait(); flooded {
				return l.Raise(tx, now, wait)
			}
			return nil
		})
	})
}

// FloodWait returns how long the whole lane must wait because of this outcome.
func (o Outcome) FloodWait() (wait time.Duration, flooded bool) {
	if o.Verdict == FloodedUnclearly {
		return unclearFloodRest, true
	}
	return o.Wait, o.Verdict == Flooded
}

// RaiseGate stores the wait that a job's call met, and slows the lane.
func (s *Store) RaiseGate(ctx context.Context, job Job, wait time.Duration) error {
	return s.db.Tx(ctx, func(tx *gorm.DB) error {
		return lane.Change(tx, job.BotID, func(l *lane.Lane, now time.Time) error {
			// Calls that were in flight together meet one wait, and a chat that
			// keeps drawing 429s says nothing more about the bot's pace.
			slows := !job.claimedAt.Before(l.RecoveringSince) && job.floods == 0
			if err := l.Raise(tx, now, wait); err != nil {
				return err
			}
			if slows {
				l.RefusedShare, l.RecoveringSince = l.Share(now), l.NotBefore
			}
			return nil
		})
	})
}

// lengthenRest rests the lane for longer with each flood in a row that names no
// wait. Calls that were in flight together count as one.
func lengthenRest(l *lane.Lane, tx *gorm.DB, result Result, now time.Time) error {
	switch verdict := result.Outcome.Verdict; {
	case result.Job.claimedAt.Before(l.UnclearFloodAt):
	case verdict == Delivered:
		l.UnclearFloods = 0
	case verdict == FloodedUnclearly:
		rest := unclearFloodRest << min(l.UnclearFloods, maxUnclearFloodDoublings)
		l.UnclearFloods, l.UnclearFloodAt = l.UnclearFloods+1, now
		return l.Raise(tx, now, rest)
	}
	return nil
}
