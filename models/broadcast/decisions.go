package broadcast

import (
	"time"

	"example.com/sluice/models/outbox"
)

// Allows reports whether a person may make a decision on some of the broadcast's
// deliveries. The selection needs its kind, status and reason.
func (b Broadcast) Allows(decision outbox.Decision, selection outbox.Selection) bool {
	state := outbox.BroadcastState{
		Cancelled: b.Status == outbox.BroadcastCancelled, Recalled: b.Recalled, Expired: b.expired(time.Now()), Pruned: b.Pruned,
		StopCause: b.StopCause, CorrectedVersion: b.CorrectedVersion,
	}
	return state.Allows(decision, selection)
}
