package outbox

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/installation"
)

// GateState says whether a bot may send.
type GateState string

// The states of a gate. A waiting one opens by itself; a held one needs an admin.
const (
	GateOpen    GateState = "open"
	GateWaiting GateState = "waiting"
	GateHeld    GateState = "held"
	// GateDisconnected is that of a bot whose token Sluice has forgotten.
	GateDisconnected GateState = "disconnected"
)

// Gate is a bot's lane as people see it.
type Gate struct {
	State GateState `json:"state"`
	// NotBefore is set while the gate is waiting.
	NotBefore *time.Time `json:"not_before"`
	// Reason is a plain sentence, and empty while the gate is open.
	Reason string `json:"reason"`
	// FloodUntil is set during a flood wait, whatever the state.
	FloodUntil time.Time `json:"-"`
	// Hold is set while the gate is held.
	Hold Reason `json:"-"`
	// Pace is the messages a second allowed now; FreePace, those without Stars.
	Pace     float64 `json:"pace"`
	FreePace float64 `json:"free_pace"`
	// Slowed says that the pace is still recovering from a flood wait.
	Slowed bool `json:"slowed"`
	// CopiesWait is set while broadcasts wait for opt-outs, whatever the state.
	CopiesWait *bot.Hold `json:"copies_wait"`
	// Standby says that nothing passes, whatever the state, until the installation goes live.
	Standby bool `json:"standby"`
	// GoingOn says that an admin has let the copies go although the updates fail.
	GoingOn bool `json:"going_on"`
	// IntakeFault is set while the bot's updates fail.
	IntakeFault *bot.IntakeFault `json:"-"`
}

// Gate returns the state of a bot's gate, to any role.
func (s *Store) Gate(ctx context.Context, actor account.Actor, botID int64) (Gate, error) {
	if err := actor.RequireOn(account.Support, botID); err != nil {
		return Gate{}, err
	}
	return GateOf(s.db.With(ctx), botID)
}

// GateOf returns the state of a bot's gate, or CodeNotFound.
func GateOf(tx *gorm.DB, botID int64) (Gate, error) {
	l, err := readLane(tx, botID, "")
	if err != nil {
		return Gate{}, err
	}
	now, err := installation.NowIfLive(tx)
	standby := errors.Is(err, installation.ErrStandby)
	if err != nil && !standby {
		return Gate{}, err
	}
	gate := Gate{State: GateOpen, Standby: standby, Pace: l.pace(now, l.Paid), FreePace: l.pace(now, false), Slowed: l.share(now) < 1}
	// Nobody listens on standby, and that is no fault of the bot's.
	if !standby {
		gate.CopiesWait, gate.IntakeFault = l.Intake.Hold(now), l.Intake.Fault(now)
		gate.GoingOn = l.Intake.GoingOn && gate.CopiesWait == nil && gate.IntakeFault != nil
	}
	if !l.held() && l.Intake.IntakeFault == bot.FaultTokenRefused {
		// The listener learns it first, and no copy then goes to learn it for the lane.
		l.RefusedRevision, l.HoldReason = l.TokenRevision, ReasonTokenRefused
	}
	if l.NotBefore.After(now) {
		gate.FloodUntil = l.NotBefore
	}
	switch {
	case l.Intake.Disconnected:
		return Gate{State: GateDisconnected, Standby: standby, Reason: bot.ErrDisconnected.Error()}, nil
	case l.held():
		why := l.HoldReason.Explain()
		gate.State, gate.Hold, gate.Reason = GateHeld, l.HoldReason, why.What+" "+why.Next
	case l.NotBefore.After(now):
		gate.State, gate.Reason, gate.NotBefore = GateWaiting, "Telegram asked the bot to slow down.", &l.NotBefore
	case l.tripped() && l.TrialAt.After(now):
		gate.State, gate.NotBefore = GateWaiting, &l.TrialAt
		gate.Reason = "Telegram keeps failing. Each try may leave a message in doubt, so Sluice tries less and less often; pausing and resuming a broadcast tries at once."
	case l.tripped() && l.ProbeAt.After(now):
		gate.State, gate.Reason, gate.NotBefore = GateWaiting, "Telegram is not answering. Sluice keeps checking.", &l.ProbeAt
	}
	return gate, nil
}

// Queued counts the deliveries that a bot has yet to send, paused ones included.
func (s *Store) Queued(ctx context.Context, actor account.Actor, botID int64) (int64, error) {
	if err := actor.RequireOn(account.Support, botID); err != nil {
		return 0, err
	}
	var queued int64
	err := s.db.With(ctx).Raw(`
		SELECT (SELECT count(*) FROM deliveries WHERE bot_id = ? AND queue = ? AND status IN ('pending', 'retry'))
		     + (SELECT COALESCE(sum(t.n), 0)::bigint FROM tallies t JOIN broadcasts b ON b.id = t.broadcast_id
		        WHERE b.bot_id = ? AND t.kind <> 'preview' AND t.status IN ('pending', 'retry'))`,
		botID, letterQueue, botID).Scan(&queued).Error
	if err != nil {
		return 0, fmt.Errorf("count the queue of bot %d: %w", botID, err)
	}
	return queued, nil
}
