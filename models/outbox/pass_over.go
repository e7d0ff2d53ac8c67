package outbox

import (
	"fmt"
	"time"

	"example.com/sluice/models/lane"
	"example.com/sluice/models/subscriber"
)

// editRecheck is how long an edit waits for an older one of the same copy: about a chat's spacing.
const editRecheck = 1050 * time.Millisecond

// furtherReplyLifetime is for a reply to a chat that has just had a message. Thousands
// of commands from one chat would otherwise be put off every second, for hours.
const furtherReplyLifetime = 10 * time.Minute

// passOver deals with a due row at the head of q if it must not be sent now: it is
// closed, readdressed, put off or skipped. None of these spends a permit.
func (c *laneClaim) passOver(q *queue, row *candidate) (passed bool, err error) {
	r := q.run
	if row.Kind.Amends() {
		if r, err = c.composer.run(row.BroadcastID); err != nil {
			return false, err
		}
	}
	change, passed := row.setAside(r, c.lane.Settings, c.now)
	turnAt, waits := c.awaitsTurn(row)
	switch {
	case passed:
		c.setAside(q, change)
		return true, nil
	case waits:
		change, passed = row.putOff(turnAt), true
	case row.Kind.Amends():
		change, passed, err = c.passOverAmendment(row)
	case row.MovedTo != 0:
		change, err = c.followMove(row)
		passed = true
	}
	switch until := c.lane.ChatFreeAt(row.chat()); {
	case err != nil:
		return false, err
	case passed:
		c.pass(q, change)
	case !until.After(c.now):
		return false, nil
	case q.skipsResting():
		q.taken++
	case q.number == replyQueue && c.now.Sub(row.ChangedAt) > furtherReplyLifetime:
		c.pass(q, row.become(Expired, ReasonExpired))
	default:
		c.pass(q, row.putOff(until))
	}
	return true, nil
}

// setAside returns what becomes of a due row for the reasons that can hold for a million at once. None needs
// the lane's lock. r is the broadcast of a copy, an edit or a deletion.
func (row *candidate) setAside(r *run, settings lane.Settings, now time.Time) (change rowChange, passed bool) {
	erased := subscriber.Erased(row.ChatID)
	switch {
	case !row.ExpiresAt.IsZero() && !row.ExpiresAt.After(now):
		return row.become(Expired, ReasonExpired), true
	case row.Kind == KindEdit && (r.Recalled || row.Version < r.CorrectedVersion):
		return row.become(Cancelled, ReasonSuperseded), true
	case row.Kind == KindEdit && row.Version == r.HaltedCorrection && !erased:
		return row.become(Failed, ReasonCorrectionHalted), true
	case row.Kind.Amends():
		return rowChange{}, false
	case erased:
		return row.become(Unsubscribed, ReasonOptedOut), true
	case row.MovedTo != 0:
		// It is judged under its group's new id.
		return rowChange{}, false
	}
	return row.setAsideForChat(r, settings, now)
}

// setAsideForChat applies consent and the chat's hours, to the kinds that they bind.
func (row *candidate) setAsideForChat(r *run, settings lane.Settings, now time.Time) (change rowChange, passed bool) {
	traits := row.Kind.traits()
	var timetable Timetable
	if traits.keepsHours {
		timetable = r.timetable(settings, now)
	}
	if timetable.LocalTime != "" {
		r.Meter.MissedBefore, r.Meter.MovedAt = timetable.missedBefore, now
	}
	namesTopic := traits.mayNeedConsent && row.ConsentTopicID != 0
	switch {
	case namesTopic && !row.Subscribed:
		return row.become(Cancelled, ReasonNotSubscribed), true
	case namesTopic && !row.Reachable:
		return row.become(Cancelled, ReasonNotReachable), true
	case traits.needsConsent && !row.Subscribed:
		return row.become(Unsubscribed, ReasonOptedOut), true
	case traits.needsConsent && !row.Reachable:
		return row.become(Unsubscribed, ReasonNotReachable), true
	case !traits.keepsHours:
		return rowChange{}, false
	}
	slot := timetable.Revised(row.Clock, row.slot(), now)
	if row.TurnAt = slot.TurnAt; !slot.DueAt.After(now) {
		return rowChange{}, false
	}
	return row.waitUntil(slot.DueAt, slot.Reason, now), true
}

// waitUntil puts a copy off until its local time, or the end of quiet hours. That
// wait does not count towards the age at which a retry fails.
func (row *candidate) waitUntil(until time.Time, reason Reason, now time.Time) rowChange {
	change := row.become(Pending, reason)
	change.DueAt = until
	if row.FailingSince != nil {
		change.FailingSince = new(row.FailingSince.Add(until.Sub(now)))
	}
	return change
}

func (c *laneClaim) passOverAmendment(row *candidate) (change rowChange, passed bool, err error) {
	target, err := c.composer.target(row)
	switch {
	case err != nil:
		return rowChange{}, false, err
	case subscriber.Erased(row.ChatID) && target.Doubled:
		// The chat is already reported as one that holds a copy which Sluice cannot find.
		return row.become(Cancelled, ReasonErased), true, nil
	case subscriber.Erased(row.ChatID):
		return row.become(Failed, ReasonErased), true, nil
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
