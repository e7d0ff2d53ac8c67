package lane

import (
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models/internal/times"
)

// Flow is how a lane's pace is being used, for someone who asks why sending is slow.
type Flow struct {
	Settings
	Gate Gate
	// Now is the database's clock.
	Now   time.Time
	Usage Usage
	// WaitEndedAt is the end of the latest flood wait.
	WaitEndedAt time.Time
	// UnusedSince is when the lane last gave a permit, or could not have given one.
	UnusedSince time.Time
}

// FlowOf returns a bot's Flow, or CodeNotFound.
func FlowOf(tx *gorm.DB, botID int64) (Flow, error) {
	l, err := read(tx, botID, "")
	if err != nil {
		return Flow{}, err
	}
	gate, err := l.gate(tx)
	if err != nil {
		return Flow{}, err
	}
	return Flow{
		Settings: l.Settings, Gate: gate, Now: l.now, Usage: l.state.Pacing.Usage.asOf(l.now), WaitEndedAt: l.state.NotBefore,
		UnusedSince: times.Later(l.NextPermitAt(false), l.state.Pacing.Usage.At),
	}, nil
}
