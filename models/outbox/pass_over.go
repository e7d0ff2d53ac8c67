package outbox

import (
	"fmt"
	"time"

	"example.com/sluice/models/internal/times"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/subscriber"
)

// passOver returns what becomes of a due row that must not be sent now: it is
// closed, readdressed or put off. None of these spends a permit.
func (p *plan) passOver(q *queue, row *candidate) (change rowChange, passed bool, err error) {
	switch {
	case !row.ExpiresAt.IsZero() && !row.ExpiresAt.After(p.now):
		return row.become(Expired, ReasonExpired), true, nil
	case row.Kind.Amends():
		if change, passed, err = p.passOverAmendment(row); passed || err != nil {
			return change, passed, err
		}
	case subscriber.Erased(row.ChatID):
		return row.become(Unsubscribed, ReasonOptedOut), true, nil
	case row.MovedTo != 0:
		change, err = p.followMove(row)
		return change, true, err
	case row.Kind == KindCopy:
		if change, passed = p.passOverCopy(q.run, row); passed {
			return change, true, nil
		}
	}
	if until := times.Later(row.RestsUntil, p.rests[row.ChatID]); until.After(p.now) {
		return row.putOff(until), true, nil
	}
	return rowChange{}, false, nil
}

func (p *plan) passOverCopy(r *run, row *candidate) (change rowChange, passed bool) {
	timetable := r.timetable(p.lane, p.now)
	if timetable.LocalTime != "" {
		r.Meter.MissedBefore, r.Meter.MovedAt = timetable.missedBefore, p.now
	}
	switch {
	case !row.Subscribed:
		return row.become(Unsubscribed, ReasonOptedOut), true
	case !row.Reachable:
		return row.become(Unsubscribed, ReasonNotReachable), true
	}
	slot := timetable.Revised(row.Clock, row.slot(), p.now)
	if row.TurnAt = slot.TurnAt; !slot.DueAt.After(p.now) {
		return rowChange{}, false
	}
	return p.waitUntil(row, slot.DueAt, slot.Reason), true
}

// waitUntil keeps a copy for a better hour. The wait does not age its retries.
func (p *plan) waitUntil(row *candidate, until time.Time, reason Reason) rowChange {
	change := row.become(Pending, reason)
	change.DueAt = until
	if row.FailingSince != nil {
		change.FailingSince = new(row.FailingSince.Add(until.Sub(p.now)))
	}
	return change
}

func (p *plan) passOverAmendment(row *candidate) (change rowChange, passed bool, err error) {
	r, err := p.composer.run(row.BroadcastID)
	if err != nil {
		return rowChange{}, false, err
	}
	target, err := p.composer.target(row)
	switch {
	case err != nil:
		return rowChange{}, false, err
	case row.Kind == KindEdit && (r.Recalled || row.Version < r.CorrectedVersion):
		return row.become(Cancelled, ReasonSuperseded), true, nil
	case subscriber.Erased(row.ChatID) && target.Doubled:
		// Its other copy has made the chat an exception already.
		return row.become(Cancelled, ReasonErased), true, nil
	case subscriber.Erased(row.ChatID):
		return row.become(Failed, ReasonErased), true, nil
	case row.Kind == KindEdit && row.Version == r.HaltedCorrection:
		return row.become(Failed, ReasonCorrectionHalted), true, nil
	case target.BeingEdited:
		// An older edit that answers slowly could otherwise land last.
		return row.putOff(p.now.Add(lane.PrivateChatRest)), true, nil
	}
	return rowChange{}, false, nil
}

// followMove readdresses a row to its group's new id, unless that has a copy of its own.
func (p *plan) followMove(row *candidate) (rowChange, error) {
	var twin bool
	if row.Kind == KindCopy {
		err := p.composer.tx.Raw(`SELECT EXISTS (SELECT FROM deliveries WHERE kind = 'copy' AND broadcast_id = ? AND chat_id = ?)`,
			row.BroadcastID, row.MovedTo).Scan(&twin).Error
		if err != nil {
			return rowChange{}, fmt.Errorf("look for a copy to chat %d: %w", row.MovedTo, err)
		}
	}
	if twin {
		return row.become(Cancelled, ReasonMerged), nil
	}
	change := row.putOff(p.now)
	// One row to a chat in each claim, or two moves could collide on its key.
	if _, taken := p.rests[row.MovedTo]; !taken {
		change.ChatID, p.rests[row.MovedTo] = row.MovedTo, p.now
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
