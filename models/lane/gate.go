package lane

import (
	"context"
	"errors"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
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
	Reason i18n.Text `json:"reason"`
	// WaitCause is the first sentence of Reason while the gate is waiting.
	WaitCause i18n.Text `json:"-"`
	// FloodUntil is set during a flood wait, whatever the state.
	FloodUntil time.Time `json:"-"`
	// Hold is set while the gate is held.
	Hold HoldReason `json:"-"`
	// Pace is the messages a second allowed now; FreePace, those without Stars.
	Pace     float64 `json:"pace"`
	FreePace float64 `json:"free_pace"`
	// Slowed says that a pace is kept to a lower limit, which flood waits have shown.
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

// PaceOf is the messages a second allowed now to calls that may spend Stars, or to those that may not.
func (g Gate) PaceOf(paid bool) float64 {
	if paid {
		return g.Pace
	}
	return g.FreePace
}

// Gate returns the state of a bot's gate, to any role.
func (s *Store) Gate(ctx context.Context, actor account.Actor, botID int64) (Gate, error) {
	if err := actor.RequireOnBot(account.SeeBots, botID); err != nil {
		return Gate{}, err
	}
	return GateOf(s.db.With(ctx), botID)
}

// GateOf returns the state of a bot's gate, or CodeNotFound.
func GateOf(tx *gorm.DB, botID int64) (Gate, error) {
	l, err := read(tx, botID, "")
	if err != nil {
		return Gate{}, err
	}
	return l.gate(tx)
}

// gate also sets the lane's clock.
func (l *Lane) gate(tx *gorm.DB) (Gate, error) {
	now, err := installation.NowIfLive(tx)
	standby := errors.Is(err, installation.ErrStandby)
	if err != nil && !standby {
		return Gate{}, err
	}
	l.now = now
	gate := Gate{State: GateOpen, Standby: standby, Pace: l.pace(l.Paid), FreePace: l.pace(false), Slowed: l.slowed(l.Paid) || l.slowed(false)}
	// Updates are not taken on standby, so their absence is not a fault.
	if !standby {
		gate.CopiesWait, gate.IntakeFault = l.Intake.Hold(now), l.Intake.Fault(now)
		gate.GoingOn = l.Intake.GoingOn && gate.CopiesWait == nil && gate.IntakeFault != nil
	}
	if !l.OnHold() && l.Intake.IntakeFault == bot.FaultTokenRefused {
		// A refused token stops the updates, which stops the copies, so no send may
		// ever meet the refusal. Show the hold all the same.
		l.state.RefusedRevision, l.state.HoldReason = l.TokenRevision, HoldTokenRefused
	}
	if l.state.NotBefore.After(now) {
		gate.FloodUntil = l.state.NotBefore
	}
	switch {
	case l.Intake.Disconnected:
		return Gate{State: GateDisconnected, Standby: standby, Reason: models.MessageOf(bot.ErrDisconnected)}, nil
	case l.OnHold():
		gate.State, gate.Hold, gate.Reason = GateHeld, l.state.HoldReason, i18n.Sentences(l.state.HoldReason.What(), l.state.HoldReason.Next())
	case l.state.NotBefore.After(now):
		gate.waitUntil(l.state.NotBefore, i18n.T("Telegram asked the bot to slow down."), i18n.Text{})
	case l.Tripped() && l.state.TrialAt.After(now):
		gate.waitUntil(l.state.TrialAt, i18n.T("Telegram keeps failing."),
			i18n.T("Each try may leave a message in doubt, so Sluice tries less and less often; pausing and resuming a broadcast tries at once."))
	case l.Tripped() && l.state.ProbeAt.After(now):
		gate.waitUntil(l.state.ProbeAt, i18n.T("Telegram is not answering."), i18n.T("Sluice keeps checking."))
	}
	return gate, nil
}

func (g *Gate) waitUntil(end time.Time, cause, meanwhile i18n.Text) {
	g.State, g.NotBefore = GateWaiting, &end
	g.WaitCause, g.Reason = cause, i18n.Sentences(cause, meanwhile)
}
