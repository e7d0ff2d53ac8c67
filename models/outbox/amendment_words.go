package outbox

// ExplainFor is Explain for deliveries of one kind. An edit or a deletion makes
// no duplicate and waits for no resume, so what Sluice did and the way on differ.
func (r Reason) ExplainFor(kind Kind) Explanation {
	e := r.Explain()
	if !kind.Amends() || r == "" {
		return e
	}
	switch {
	case e.Whose == PartyMessage:
		e.Did, e.Next = "Sluice halted the correction, and left the copy as it is.", "Write and preview another version, and correct to that."
	case r == ReasonFloodUnclear, r == ReasonTooManyFloods, r == ReasonRestored:
		e.Did, e.Next = "Sluice held the "+kind.Noun()+", so the copy may still be as it was.", "Try again, or give up."
	case e.Next == nextReview:
		e.Did, e.Next = didRetry, "Try those that failed again, once the cause has passed."
	case r == ReasonChatMoved:
		e.Did, e.Next = didLeaveAsIs, "Send a follow-up if it matters."
	case r == ReasonGivenUp, r == ReasonUnrecognised, r == ReasonMissingValue, e.Whose == PartyRecipient && r != ReasonMessageGone:
		e.Did = didLeaveAsIs
	}
	return e
}

// Noun is what people call one delivery of the kind.
func (k Kind) Noun() string {
	switch k {
	case KindEdit:
		return "edit"
	case KindDelete:
		return "deletion"
	default:
		return "delivery"
	}
}

// Nouns is the plural of Noun.
func (k Kind) Nouns() string {
	if k.Amends() {
		return k.Noun() + "s"
	}
	return "deliveries"
}
