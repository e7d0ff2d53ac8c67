package outbox

import (
	"fmt"
	"time"

	"example.com/sluice/models/subscriber"
)

// editRecheck is how long an edit waits for an older one of the same copy: about a chat's spacing.
const editRecheck = 1050 * time.Millisecond

// passOver returns what becomes of a due row that must not be sent now: it is
// closed, readdressed or put off. None of these spends a permit.
func (c *laneClaim) passOver(q *queue, row *candidate) (change rowChange, passed bool, err error) {
	switch {
	case !row.ExpiresAt.IsZero() && !row.ExpiresAt.After(c.now):
		return row.become(Expired, ReasonExpired), true, nil
	case row.Kind.Amends():
		if change, passed, err = c.passOverAmendment(row); passed || err != nil {
			return change, passed, err
		}
	case subscriber.Erased(row.ChatID):
		return row.become(Unsubscribed, ReasonOptedOut), true, nil
	case row.MovedTo != 0:
		change, err = c.followMove(row)
		return change, true, err
	}
	if change, passed = c.passOverForChat(q.run, row); passed {
		return change, true, nil
	}
	if until := c.lane.ChatFreeAt(row.chat()); until.After(c.now) {
		return row.putOff(until), true, nil
	}
	return rowChange{}, false, nil
}

// passOverForChat applies consent and the chat's hours, to the kinds that they bind.
func (c *laneClaim) passOverForChat(r *run, row *candidate) (change rowChange, passed bool) {
	traits := row.Kind.traits()
	var timetable Timetable
	if traits.keepsHours {
		timetable = r.timetable(c.lane.Settings, c.now)
	}
	if timetable.LocalTime != "" {
		r.Meter.MissedBefore, r.Meter.MovedAt = timetable.missedBefore, c.now
	}
	switch {
	case traits.needsConsent && !row.Subscribed:
		return row.become(Unsubscribed, ReasonOptedOut), true
	case traits.needsConsent && !row.Reachable:
		return row.become(Unsubscribed, ReasonNotReachable), true
	case !traits.keepsHours:
		return rowChange{}, false
	}
	slot := timetable.Revised(row.Clock, row.slot(), c.now)
	if row.TurnAt = slot.TurnAt; !slot.DueAt.After(c.now) {
		return rowChange{}, false
	}
	return c.waitUntil(row, slot.DueAt, slot.Reason), true
}

// waitUntil puts a copy off until its local time, or the end of quiet hours. That
// wait does not count towards the age at which a retry fails.
func (c *laneClaim) waitUntil(row *candidate, until time.Time, reason Reason) rowChange {
	change := row.become(Pending, reason)
	change.DueAt = until
	if row.FailingSince != nil {
		change.FailingSince = new(row.FailingSince.Add(until.Sub(c.now)))
	}
	return change
}

func (c *laneClaim) passOverAmendment(row *candidate) (change rowChange, passed bool, err error) {
	r, err := c.composer.run(row.BroadcastID)
	if err != nil {
		return rowChange{}, false, err
	}
	target, err := c.composer.target(row)
	switch {
	case err != nil:
		return rowChange{}, false, err
	case row.Kind == KindEdit && (r.Recalled || row.Version < r.CorrectedVersion):
		return row.become(Cancelled, ReasonSuperseded), true, nil
	case subscriber.Erased(row.ChatID) && target.Doubled:
		// The chat is already reported as one that holds a copy which Sluice cannot find.
		return row.become(Cancelled, ReasonErased), true, nil
	case subscriber.Erased(row.ChatID):
		return row.become(Failed, ReasonErased), true, nil
	case row.Kind == KindEdit && row.Version == r.HaltedCorrection:
		return row.become(Failed, ReasonCorrectionHalted), true, nil
	case target.BeingEdited:
		// An older edit that answers slowly could otherwise land last.
		return row.putOff(c.now.Add(editRecheck)), true, nil
	}
	return rowChange{}, false, nil
}

// followMove readdresses a row to its group's new id, unless that has a copy of its own.
func (c *laneClaim) followMove(row *candidate) (rowChange, error) {
	var twin bool
	if row.Kind == KindCopy {
		err := c.composer.tx.Raw(`SELECT EXISTS (SELECT FROM deliveries WHERE kind = 'copy' AND broadcast_id = ? AND chat_id = ?)`,
			row.BroadcastID, row.MovedTo).Scan(&twin).Error
		if err != nil {
			return rowChange{}, fmt.Errorf("look for a copy to chat %d: %w", row.MovedTo, err)
		}
	}
	if twin {
		return row.become(Cancelled, ReasonMerged), nil
	}
	change := row.putOff(c.now)
	// One row to a chat in each claim, or two moves could collide on its key.
	if !c.usedChats[row.MovedTo] {
		change.ChatID, c.usedChats[row.MovedTo] = row.MovedTo, true
	}
	return change, nil
}

func (row *candidate) become(status Status, reason Reason) rowChange {
	return rowChange{
		ID: row.ID, Was: row.Status, WasChatID: row.ChatID, Status: status, Reason: reason, ChatID: row.ChatID, DueAt: row.DueAt,
		TurnAt: row.slot().turn(), FailingSince: row.FailingSince, Version: row.Version, Language: row.Language,
	}
}

func (row *candidate) slot() Slot {
	return Slot{TurnAt: row.TurnAt, DueAt: row.DueAt, Reason: row.Reason}
}

// putOff moves a row back in its queue, so that no claim reads it again before until.
func (row *candidate) putOff(until time.Time) rowChange {
	change := row.become(row.Status, row.Reason)
	change.Detail, change.DueAt = row.Detail, until
	return change
}
