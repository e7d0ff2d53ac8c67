package lane

import (
	"context"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/internal/times"
)

// The breaker stops a lane whose calls get no answer. It then allows probes, which
// reach nobody, at growing pauses. After a probe that passes it allows one real
// call, the trial. Any answer from Telegram to a real call opens the lane again.
const (
	strikesToTrip = 3
	// After lostTrialsToProbeBySend, getMe is no use as a probe: it passes while sends fail.
	lostTrialsToProbeBySend = 3
	// After maxProbingBySend the probe is getMe again, or a proxy that fails every
	// such send would stop the bot for good.
	maxProbingBySend = time.Hour
	// ProbeTimeout is how long a probe may take before another process tries one.
	ProbeTimeout = 10 * time.Second
)

var (
	probeBackoff = models.Backoff{First: time.Second, Longest: 30 * time.Second}
	// trialBackoff follows a lost trial. Its longest pause is how late the lane can
	// notice the end of an outage during which probes pass.
	trialBackoff = models.Backoff{First: time.Second, Longest: 5 * time.Minute}
)

// Tripped reports whether the breaker has stopped the lane.
func (l *Lane) Tripped() bool { return l.state.Strikes >= strikesToTrip }

// NeedsProbe reports whether a probe must pass before the lane gives a permit.
func (l *Lane) NeedsProbe() bool { return l.Tripped() && !l.state.ProbePassed }

// TakeProbe allows one probe, if one is due. Its answer goes to SettleProbe.
// If bySend is set, the probe is to be a send that can reach nobody, and not getMe.
func (l *Lane) TakeProbe() (bySend, ok bool) {
	if !l.Open() || !l.NeedsProbe() {
		return false, false
	}
	l.state.ProbeAt, l.changed = l.now.Add(ProbeTimeout), true
	return l.state.LostTrials >= lostTrialsToProbeBySend && l.now.Before(l.state.TrialAt.Add(maxProbingBySend)), true
}

// SettleProbe records the answer to a probe, or to another call that needs no permit.
func (s *Store) SettleProbe(ctx context.Context, botID int64, answer Answer) error {
	return s.db.Tx(ctx, func(tx *gorm.DB) error {
		return change(tx, botID, func(l *Lane) error {
			l.holdIfAsked(answer)
			if l.Tripped() {
				l.recordProbe(answer.Kind == Accepted)
			}
			if wait, flooded := answer.FloodWait(); flooded {
				return l.extendWait(tx, wait)
			}
			return nil
		})
	})
}

func (l *Lane) recordProbe(passed bool) {
	switch {
	case !passed:
		// Probes fail in this outage, so the first to pass is worth a trial at once.
		l.pauseProbes()
		l.allowTrial()
	case l.state.TrialAt.After(l.now):
		l.pauseProbes()
		l.state.ProbeAt = times.Sooner(l.state.ProbeAt, l.state.TrialAt)
	default:
		l.state.ProbeAt, l.state.ProbePassed = l.now, true
	}
}

func (l *Lane) moveBreaker(result Result) {
	kind := result.Answer.Kind
	if kind != NoCall && kind != NoAnswer {
		l.state.Strikes, l.state.Probes, l.state.LostTrials, l.state.ProbePassed = 0, 0, 0, false
		l.allowTrial()
		return
	}
	wasTripped := l.Tripped()
	if kind == NoAnswer {
		l.state.Strikes++
	}
	// Calls that were already in flight when the breaker tripped do not lengthen the pause.
	if l.Tripped() && (!wasTripped || result.Permit.Trial) {
		l.pauseProbes()
	}
}

// RecordDoubt follows Record for a call that may have arrived and will not be
// repeated. If it was a trial, the next one is put off: probes can pass while every
// send fails, and each trial then costs a recipient, so trials must grow rare.
func (l *Lane) RecordDoubt(permit Permit) {
	if l.Tripped() && permit.Trial {
		l.state.LostTrials++
		l.state.TrialAt = l.now.Add(trialBackoff.After(l.state.LostTrials))
	}
}

// pauseProbes puts off the next probe, for longer each time.
func (l *Lane) pauseProbes() {
	l.state.ProbeAt = l.now.Add(probeBackoff.After(l.state.Probes))
	l.state.ProbePassed = false
	l.state.Probes++
}

// allowTrial ends the pause after a lost trial.
func (l *Lane) allowTrial() { l.state.TrialAt = times.Sooner(l.state.TrialAt, l.now) }

// TryNow ends the pause after a lost trial, for someone who would rather risk
// one more than wait. The caller holds the lane.
func TryNow(tx *gorm.DB, botID int64) error {
	return change(tx, botID, func(l *Lane) error {
		if l.state.LostTrials > 0 {
			l.state.ProbeAt, l.state.ProbePassed = l.now, true
			l.allowTrial()
		}
		return nil
	})
}
