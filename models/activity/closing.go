package activity

import "time"

// Closing is what decides whether a broadcast still takes answers. Its fields are columns of the broadcast.
type Closing struct {
	Recalled bool
	// AnswersClosedAt is set while an operator has them closed, and AnswersReopenedAt is when one last opened them again.
	AnswersClosedAt, AnswersReopenedAt *time.Time
}

// closesAt returns when the answers closed or will, given the message's own closing time. Zero is never.
// An operator who opens them after that time sets it aside, but not a later one that a correction brings.
func (c Closing) closesAt(planned time.Time) time.Time {
	if c.AnswersClosedAt != nil {
		return *c.AnswersClosedAt
	}
	if c.AnswersReopenedAt != nil && !c.AnswersReopenedAt.Before(planned) {
		return time.Time{}
	}
	return planned
}

func (c Closing) closed(planned, now time.Time) bool {
	at := c.closesAt(planned)
	return c.Recalled || c.AnswersClosedAt != nil || !at.IsZero() && !at.After(now)
}
