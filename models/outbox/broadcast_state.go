package outbox

import (
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/lane"
)

// BroadcastState decides what a broadcast would do with a delivery that is queued again.
// Direct messages have no broadcast, and so the zero state.
type BroadcastState struct {
	Cancelled, Recalled, Expired, Pruned bool
	StopCause                            StopCause
	CorrectedVersion                     int
}

// BroadcastStateSQL selects a BroadcastState from broadcasts.
const BroadcastStateSQL = `status = 'cancelled' AS cancelled, recalled, expires_at <= clock_timestamp() AS expired, pruned, stop_cause, corrected_version`

func stateOf(tx *gorm.DB, broadcastID int64) (state BroadcastState, err error) {
	err = tx.Table("broadcasts").Where("id = ?", broadcastID).Select(BroadcastStateSQL).Scan(&state).Error
	if err != nil {
		return state, fmt.Errorf("read the state of broadcast %d: %w", broadcastID, err)
	}
	return state, nil
}

// obstacle says why the selected deliveries cannot be queued again, if that is so.
func (s BroadcastState) obstacle(sel Selection, gate lane.Gate) i18n.Text {
	switch {
	case gate.Standby:
		// Only going live settles what the old installation has sent.
		return models.MessageOf(installation.ErrStandby)
	case gate.State == lane.GateDisconnected:
		return gate.Reason
	}
	return s.forbids(SendAgain, sel)
}

// Allows reports whether the decision fits the selected deliveries, and the broadcast permits it.
func (s BroadcastState) Allows(d Decision, sel Selection) bool {
	return d.Fits(sel.Kind, sel.Status, sel.Reason) && s.forbids(d, sel).IsZero()
}

// forbids says why the broadcast does not permit the decision, if that is so.
func (s BroadcastState) forbids(d Decision, sel Selection) i18n.Text {
	switch {
	case s.Pruned && (d == SendAgain || d == Undo):
		// Retention removes rows in batches. One that it has yet to reach could be neither recalled nor reviewed.
		return i18n.T("The deliveries of this broadcast were removed by retention, so its messages can no longer be found.")
	case d != SendAgain:
		return i18n.Text{}
	case sel.Kind == KindEdit && s.Recalled:
		return i18n.T("This broadcast has been recalled, so its copies are no longer edited.")
	case sel.Kind == KindEdit && sel.Version != 0 && sel.Version < s.CorrectedVersion:
		return i18n.T("The correction to version %d has replaced the one to version %d.", s.CorrectedVersion, sel.Version)
	case sel.Kind.traits().queue != withItsBroadcast:
		return i18n.Text{}
	case s.Cancelled, s.Recalled, s.Expired:
		return i18n.T("This broadcast was cancelled, recalled or has expired, so it sends nothing more.")
	}
	return i18n.Text{}
}

// wait says why deliveries that are queued again do not go at once, if that is so.
func (s BroadcastState) wait(kind Kind, gate lane.Gate) i18n.Text {
	withBroadcast := kind.traits().queue == withItsBroadcast
	switch {
	case withBroadcast && s.StopCause != "" && s.StopCause != StopCanary:
		return i18n.T("The broadcast is paused or halted, so nothing goes until it is resumed.")
	case withBroadcast && gate.CopiesWait != nil:
		return gate.CopiesWait.Reason
	case gate.State != lane.GateOpen:
		return i18n.T("The bot cannot send now. %s", gate.Reason)
	}
	return i18n.Text{}
}

// obstacleAndWait says, of a resolved selection, why it cannot be sent again and why it would not go at once.
func (sel Selection) obstacleAndWait(tx *gorm.DB) (obstacle, wait i18n.Text, err error) {
	state, err := stateOf(tx, sel.BroadcastID)
	if err != nil {
		return obstacle, wait, err
	}
	gate, err := lane.GateOf(tx, sel.BotID)
	return state.obstacle(sel, gate), state.wait(sel.Kind, gate), err
}
