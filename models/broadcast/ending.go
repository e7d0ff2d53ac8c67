package broadcast

import (
	"example.com/sluice/models/outbox"
)

// CutShort reports whether the expiry ended the broadcast before everyone had their turn.
func (b Broadcast) CutShort() bool {
	return b.Status == outbox.BroadcastCompleted && b.Counts.Expired > 0
}
