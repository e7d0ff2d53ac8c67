package outbox

import "example.com/sluice/models/i18n"

// A delivery is in doubt if an earlier try may have arrived. This file has the words for that.

// hidesDoubt reports whether a reader would take the status to mean that nothing arrived.
func (s Status) hidesDoubt() bool { return s != Sent && s != Unknown }

// InDoubt adds that so many of the deliveries may have arrived at an earlier try.
func (e Explanation) InDoubt(count int64) Explanation {
	if count == 0 {
		return e
	}
	if e.Did.Is(didSendNothing) || e.Did.Is(didLeaveNoGap) {
		e.Did = i18n.T("Sluice did not try again.")
	}
	e.Did = i18n.Sentences(e.Did, i18n.N(count, "An earlier try may have arrived in one chat.", "An earlier try may have arrived in %d chats."))
	return e
}

// HidesDoubt reports whether the message may have arrived, though the status does not say so.
func (d Delivery) HidesDoubt() bool { return d.UnfoundVersion != nil && d.Status.hidesDoubt() }

// Explain returns the delivery's reason in the words that fit it.
func (d Delivery) Explain() Explanation {
	explanation := d.Reason.ExplainFor(d.Kind)
	if d.HidesDoubt() {
		explanation.What = i18n.Sentences(explanation.What, i18n.T("An earlier try may have arrived."))
	}
	if rest := d.AlbumRest(); !rest.IsZero() {
		explanation.What = i18n.Sentences(explanation.What, rest)
	}
	return explanation
}

// Doubt says what an earlier try may have left in the chat. It is empty if none
// is in doubt, or if the status says so already.
func (d Delivery) Doubt() i18n.Text {
	switch {
	case d.HidesDoubt():
		return i18n.T("An earlier try may have arrived, so the chat may hold a copy.")
	case d.UnfoundVersion != nil && d.MessageID != nil:
		return i18n.T("An earlier try may have arrived too, so the chat may hold a second copy.")
	}
	return i18n.Text{}
}

// duplicateWarning is the refusal to send again before the risk is accepted.
func duplicateWarning(inDoubt int64) i18n.Text {
	return i18n.T("%d of these may have arrived, so sending again can give people a second copy. Accept that to go on.", inDoubt)
}
