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
// That of direct messages is zero.
type BroadcastState struct {
	Cancelled, Recalled, Expired, Pruned bool
	StopCause                            StopCause
	CorrectedVersion                     int
}

func stateOf(tx *gorm.DB, broadcastID int64) (c BroadcastState, err error) {
	err = tx.Table("broadcasts").Where("id = ?", broadcastID).
		Select(`status = 'cancelled' AS cancelled, recalled, expires_at <= clock_timestamp() AS expired, pruned, stop_cause, corrected_version`).Scan(&c).Error
	if err != nil {
		return c, fmt.Errorf("read the state of broadcast %d: %w", broadcastID, err)
	}
	return c, nil
}

// obstacle says why the selected deliveries cannot be queued again, if that is so.
func (c BroadcastState) obstacle(sel Selection, gate lane.Gate) i18n.Text {
	switch {
	case gate.Standby:
		// Only going live settles what the old installation has sent.
		return models.MessageOf(installation.ErrStandby)
	case gate.State == lane.GateDisconnected:
		return gate.Reason
	}
	return c.forbids(SendAgain, sel)
}

// Allows reports whether the decision fits the selected deliveries, and the broadcast permits it.
func (c BroadcastState) Allows(d Decision, sel Selection) bool {
	return d.Fits(sel.Kind, sel.Status, sel.Reason) && c.forbids(d, sel).IsZero()
}

// forbids says why the broadcast does not permit the decision, if that is so.
func (c BroadcastState) forbids(d Decision, sel Selection) i18n.Text {
	switch {
	case c.Pruned && (d == SendAgain || d == Undo):
		// Retention removes rows in batches. One that it has yet to reach could be neither recalled nor reviewed.
		return i18n.T("The deliveries of this broadcast were removed by retention, so its messages can no longer be found.")
	case d != SendAgain:
		return i18n.Text{}
	case sel.Kind == KindEdit && c.Recalled:
		return i18n.T("This broadcast has been recalled, so its copies are no longer edited.")
	case sel.Kind == KindEdit && sel.Version != 0 && sel.Version < c.CorrectedVersion:
		return i18n.T("The correction to version %d has replaced the one to version %d.", c.CorrectedVersion, sel.Version)
	case sel.Kind.traits().queue != withItsBroadcast:
		return i18n.Text{}
	case c.Cancelled, c.Recalled, c.Expired:
		return i18n.T("This broadcast was cancelled, recalled or has expired, so it sends nothing more.")
	}
	return i18n.Text{}
}

// wait says why deliveries that are queued again do not go at once, if that is so.
func (c BroadcastState) wait(kind Kind, gate lane.Gate) i18n.Text {
	withBroadcast := kind.traits().queue == withItsBroadcast
	switch {
	case withBroadcast && c.StopCause != "" && c.StopCause != StopCanary:
		return i18n.T("The broadcast is paused or halted, so nothing goes until it is resumed.")
	case withBroadcast && gate.CopiesWait != nil:
		return gate.CopiesWait.Reason
	case gate.State != lane.GateOpen:
		return i18n.T("The bot cannot send now. %s", gate.Reason)
	}
	return i18n.Text{}
}

// prospects returns the obstacle and the wait of a resolved selection.
func (sel Selection) prospects(tx *gorm.DB) (obstacle, wait i18n.Text, err error) {
	c, err := stateOf(tx, sel.BroadcastID)
	if err != nil {
		return obstacle, wait, err
	}
	gate, err := lane.GateOf(tx, sel.BotID)
	return c.obstacle(sel, gate), c.wait(sel.Kind, gate), err
}
