package outbox

import (
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models/installation"
	"example.com/sluice/models/lane"
)

// course is what a broadcast would do with a delivery that is queued again.
// That of direct messages is zero.
type course struct {
	Cancelled, Recalled, Expired bool
	StopCause                    StopCause
	CorrectedVersion             int
}

func courseOf(tx *gorm.DB, broadcastID int64) (c course, err error) {
	err = tx.Table("broadcasts").Where("id = ?", broadcastID).
		Select(`status = 'cancelled' AS cancelled, recalled, expires_at <= clock_timestamp() AS expired, stop_cause, corrected_version`).Scan(&c).Error
	if err != nil {
		return c, fmt.Errorf("read the course of broadcast %d: %w", broadcastID, err)
	}
	return c, nil
}

// obstacle says why the selected deliveries cannot be queued again, if that is so.
func (c course) obstacle(sel Selection, gate lane.Gate) string {
	switch {
	case gate.Standby:
		// Only going live settles what the old installation has sent.
		return installation.ErrStandby.Error()
	case gate.State == lane.GateDisconnected:
		return gate.Reason
	case sel.Kind == KindEdit && c.Recalled:
		return "This broadcast has been recalled, so its copies are no longer edited."
	case sel.Kind == KindEdit && sel.Version != 0 && sel.Version < c.CorrectedVersion:
		return fmt.Sprintf("The correction to version %d has replaced the one to version %d.", c.CorrectedVersion, sel.Version)
	case sel.Kind.traits().queue != withItsBroadcast:
		return ""
	case c.Cancelled, c.Recalled, c.Expired:
		return "This broadcast was cancelled, recalled or has expired, so it sends nothing more."
	}
	return ""
}

// wait says why deliveries that are queued again do not go at once, if that is so.
func (c course) wait(kind Kind, gate lane.Gate) string {
	withBroadcast := kind.traits().queue == withItsBroadcast
	switch {
	case withBroadcast && c.StopCause != "" && c.StopCause != StopCanary:
		return "The broadcast is paused or halted, so nothing goes until it is resumed."
	case withBroadcast && gate.CopiesWait != nil:
		return gate.CopiesWait.Reason
	case gate.State != lane.GateOpen:
		return "The bot cannot send now. " + gate.Reason
	}
	return ""
}

// prospects returns the obstacle and the wait of a resolved selection.
func (sel Selection) prospects(tx *gorm.DB) (obstacle, wait string, err error) {
	c, err := courseOf(tx, sel.BroadcastID)
	if err != nil {
		return "", "", err
	}
	gate, err := lane.GateOf(tx, sel.BotID)
	return c.obstacle(sel, gate), c.wait(sel.Kind, gate), err
}
