package broadcast

import "example.com/sluice/models/outbox"

// AmendmentState is where a correction or a recall stands.
type AmendmentState string

// The states.
const (
	AmendmentUnderWay AmendmentState = "under_way"
	// AmendmentHalted is a correction whose content Telegram refused, or many of its edits in a row.
	AmendmentHalted AmendmentState = "halted"
	// AmendmentDone leaves no chat that may still hold what was to be changed.
	AmendmentDone           AmendmentState = "done"
	AmendmentWithExceptions AmendmentState = "done_with_exceptions"
)

// AmendmentProgress is how far a correction or a recall has come.
type AmendmentProgress struct {
	Kind outbox.Kind `json:"kind"`
	// Version is what a correction edits to, and zero for a recall.
	Version int            `json:"version"`
	State   AmendmentState `json:"state"`
	// Copies are all that it applies to, including those WithoutMessageID, which it cannot find.
	Copies           int64 `json:"copies"`
	WithoutMessageID int64 `json:"without_message_id"`
	// Counts and Reasons are of the edits or deletions queued so far. A copy that cannot be found counts as failed.
	Counts  outbox.Counts  `json:"counts"`
	Reasons []outbox.Group `json:"reasons"`
	// Done says that nothing is left to try.
	Done bool `json:"done"`
}

// ExpectedCounts counts the copies that are not queued yet as pending.
func (a AmendmentProgress) ExpectedCounts() outbox.Counts {
	if a.Done {
		return a.Counts
	}
	return a.Counts.Expecting(a.Copies)
}

// amendments returns the edits or deletions of the amendment in force.
func (b Broadcast) amendments() outbox.Tallies {
	return b.Tallies.Of(b.amendment().Kind).OfVersion(b.amendment().Version)
}

// AmendmentProgress is nil unless the broadcast has been corrected or recalled.
func (b Broadcast) AmendmentProgress() *AmendmentProgress {
	if !b.Recalled && b.CorrectedVersion == 0 {
		return nil
	}
	amendment, tallies := b.amendment(), b.amendments()
	missed := b.Tallies.Where(amendment.CannotChange).Counts().Total
	if missed > 0 {
		tallies = append(tallies, outbox.Tally{Kind: amendment.Kind, Status: outbox.Failed, Reason: outbox.ReasonNoMessageID, N: missed})
	}
	erased := tallies.Where(func(t outbox.Tally) bool { return t.Reason == outbox.ReasonErased }).Counts().Failed
	p := AmendmentProgress{
		Kind: amendment.Kind, Version: amendment.Version, State: AmendmentDone,
		Copies: b.Tallies.Where(amendment.CanChange).Counts().Sent + missed, WithoutMessageID: missed + erased,
		Counts: tallies.Counts(), Reasons: tallies.Groups(), Done: b.AmendCursor == nil && tallies.Counts().Open() == 0,
	}
	switch {
	case !b.Recalled && b.HaltedCorrection == b.CorrectedVersion:
		p.State = AmendmentHalted
	case !p.Done:
		p.State = AmendmentUnderWay
	case p.Counts.Sent < p.Counts.Total:
		p.State = AmendmentWithExceptions
	}
	return &p
}
