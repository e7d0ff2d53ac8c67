package broadcast

import (
	"slices"

	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
)

// outcome tells what a copy or a direct message has come to, as far as its row shows.
func outcome(d outbox.Delivery) i18n.Text {
	why := d.Reason.Explain().What
	switch d.Status {
	case outbox.Sent:
		return sentOutcome(d)
	case outbox.Sending:
		return i18n.T("The message is on its way to Telegram now.")
	case outbox.Pending:
		return i18n.T("Waiting for its turn in the queue.")
	case outbox.Retry:
		return i18n.T("Waiting to be tried again from %s: %s", i18n.Time(d.DueAt), why)
	case outbox.Unknown:
		return i18n.T("The outcome is unknown, and the message may have arrived: %s", why)
	case outbox.Held:
		return i18n.T("Held for an operator to review: %s", why)
	case outbox.Failed:
		return i18n.T("Failed on %s: %s", i18n.Time(d.ChangedAt), why)
	default:
		return notSentOutcome(d, why)
	}
}

func sentOutcome(d outbox.Delivery) i18n.Text {
	switch at := i18n.Time(d.ChangedAt); {
	case d.Reason == outbox.ReasonMarkedSent:
		return i18n.T("An operator marked it as sent on %s, though Telegram never confirmed it.", at)
	case d.Version > 0 && d.MessageID != nil:
		return i18n.T("Sent on %s as version %d, with message id %d.", at, d.Version, *d.MessageID)
	case d.Version > 0:
		return i18n.T("Sent on %s as version %d.", at, d.Version)
	case d.MessageID != nil:
		return i18n.T("Sent on %s, with message id %d.", at, *d.MessageID)
	default:
		return i18n.T("Sent on %s.", at)
	}
}

func notSentOutcome(d outbox.Delivery, why i18n.Text) i18n.Text {
	if d.HidesDoubt() {
		return i18n.T("Not sent again: %s", why)
	}
	return i18n.T("Not sent: %s", why)
}

// lastAmendments tells how the last edit or deletion of a sent copy ended.
// If that one failed, the last one that worked is told first.
func (e evidence) lastAmendments() i18n.Text {
	var failure i18n.Text
	for _, amendment := range slices.Backward(e.amendments) {
		switch {
		case amendment.Status == outbox.Sent:
			return i18n.Sentences(amendmentOutcome(amendment).sentence, failure)
		case failedOrHeld(amendment) && failure.IsZero():
			failure = amendmentOutcome(amendment).sentence
		}
	}
	return failure
}

func failedOrHeld(d outbox.Delivery) bool {
	return d.Status == outbox.Failed || d.Status == outbox.Held
}

// addAmendment says what the correction or the recall in force has yet to do, or cannot do.
func (e evidence) addAmendment(v *Verdict) {
	amendment := e.broadcast.amendment()
	waiting := i18n.T("It is waiting for the correction to version %d to edit it.", amendment.Version)
	impossible := i18n.T("Sluice has no message id for that copy, so the correction to version %d cannot edit it.", amendment.Version)
	if amendment.Kind == outbox.KindDelete {
		waiting = i18n.T("It is waiting for the recall to delete it.")
		impossible = i18n.T("Sluice has no message id for that copy, so the recall cannot delete it.")
	}
	if v.AmendmentResult == outbox.CorrectionWaiting || v.AmendmentResult == outbox.RecallWaiting {
		v.Explanation = i18n.Sentences(v.Explanation, waiting)
	}
	if unfound := e.copy.UnfoundVersion; unfound != nil && amendment.Covers(*unfound) {
		v.Explanation = i18n.Sentences(v.Explanation, impossible)
		v.Next = outbox.ReasonNoMessageID.Explain().Next
	}
	for _, row := range e.amendments {
		if row.Version == amendment.Version && failedOrHeld(row) {
			v.Next = i18n.Sentences(row.Explain().What, row.Explain().Next)
		} else if rest := row.AlbumRest(); !rest.IsZero() {
			v.Explanation = i18n.Sentences(v.Explanation, rest)
		}
	}
}
