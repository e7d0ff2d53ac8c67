package outbox

import (
	"example.com/sluice/models/i18n"
)

// ExplainFor is Explain for deliveries of one kind. An edit or a deletion makes
// no duplicate and waits for no resume, so what Sluice did and what to do next differ.
func (r Reason) ExplainFor(kind Kind) Explanation {
	e := r.Explain()
	if !kind.Amends() || r == "" {
		return e
	}
	switch {
	case e.Whose == PartyMessage:
		e.Did, e.Next = i18n.T("Sluice halted the correction, and left the copy as it is."), i18n.T("Write and preview another version, and correct to that.")
	case r == ReasonFloodUnclear, r == ReasonTooManyFloods, r == ReasonRestored:
		e.Did, e.Next = i18n.T("Sluice held the edit, so the copy may still be as it was."), i18n.T("Try again, or give up.")
		if kind == KindDelete {
			e.Did = i18n.T("Sluice held the deletion, so the copy may still be as it was.")
		}
	case e.Next.Is(nextReview):
		e.Did, e.Next = didRetry, i18n.T("Try those that failed again, once the cause has passed.")
	case r == ReasonChatMoved:
		e.Did, e.Next = didLeaveAsIs, i18n.T("Send a follow-up if it matters.")
	case r == ReasonGivenUp, r == ReasonUnrecognised, r == ReasonMissingValue, r == ReasonUnfitValue, e.Whose == PartyRecipient && r != ReasonMessageGone:
		e.Did = didLeaveAsIs
	}
	return e
}

// Counted words an amount of the kind, such as "3 edits".
func (k Kind) Counted(count int64) i18n.Text {
	switch k {
	case KindEdit:
		return i18n.N(count, "%d edit", "%d edits")
	case KindDelete:
		return i18n.N(count, "%d deletion", "%d deletions")
	default:
		return i18n.N(count, "%d delivery", "%d deliveries")
	}
}

// countedInAudit is Counted as the audit log has it: "one edit", and digits that are not grouped.
func (k Kind) countedInAudit(count int) i18n.Text {
	switch k {
	case KindEdit:
		return i18n.N(count, "one edit", "%[2]d edits", count)
	case KindDelete:
		return i18n.N(count, "one deletion", "%[2]d deletions", count)
	default:
		return i18n.N(count, "one delivery", "%[2]d deliveries", count)
	}
}
