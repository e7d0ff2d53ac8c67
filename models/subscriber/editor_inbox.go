package subscriber

import "time"

// subjectErasure is no choice. It remembers the erasure of a person who has come back, whose mark goes once they subscribe.
const subjectErasure subject = "erasure"

// PredatesErasure reports whether the change is dated before the person was erased, and only arrives after their return.
func (e *Editor) PredatesErasure() bool {
	return e.row.Choices.has(subjectErasure) && !e.row.Choices[subjectErasure].olderThan(e.at)
}

// ErasedSince reports whether the person was erased at a time, or after it.
func (e *Editor) ErasedSince(at time.Time) bool {
	return e.row.Choices.has(subjectErasure) && !e.row.Choices[subjectErasure].time().Before(at)
}

// LeftAll reports whether the person has left every topic, and joined none since.
func (e *Editor) LeftAll() bool { return e.row.Choices.leftAll() }
