package lane

import (
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models/internal/times"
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

// Tripped reports whether the breaker has stopped the lane. It then probes at
// growing pauses, and lets one trial delivery follow a probe that passed.
func (l *Lane) Tripped() bool { return l.Strikes >= strikesToTrip }

// PauseProbes puts off the next probe, for longer each time.
func (l *Lane) PauseProbes(now time.Time) {
	l.ProbeAt = now.Add(times.Doubling(l.Probes, maxProbePause))
	l.ProbePassed = false
	l.Probes++
}

// LoseTrial puts off the next trial after one that ended as unknown. A probe can
// pass while every send fails, and each trial then costs a recipient, so trials
// grow much rarer than probes do.
func (l *Lane) LoseTrial(now time.Time) {
	l.LostTrials++
	l.TrialAt = now.Add(times.Doubling(l.LostTrials, maxTrialPause))
}

// AllowTrial ends the pause after a lost trial.
func (l *Lane) AllowTrial(now time.Time) { l.TrialAt = times.Sooner(l.TrialAt, now) }

// Rehearses reports whether the probe is to be a send that can reach nobody.
func (l *Lane) Rehearses(now time.Time) bool {
	return l.LostTrials >= lostTrialsToRehearse && now.Before(l.TrialAt.Add(maxRehearsing))
}

// TryNow ends the pause after a lost trial, for someone who would rather risk
// one more than wait. The caller holds the lane.
func TryNow(tx *gorm.DB, botID int64) error {
	return Change(tx, botID, func(l *Lane, now time.Time) error {
		if l.LostTrials > 0 {
			l.ProbeAt, l.ProbePassed = now, true
			l.AllowTrial(now)
		}
		return nil
	})
}
