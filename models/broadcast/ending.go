package broadcast

import (
	"fmt"

	"example.com/sluice/models/outbox"
)

// CutShort reports whether the expiry ended the broadcast before everyone had their turn.
func (b Broadcast) CutShort() bool {
	return b.Status == outbox.BroadcastCompleted && b.Counts.Expired > 0
}

// tellEnd words how a broadcast ends, for the audit log and the alert.
func (b Broadcast) tellEnd() string {
	told := "is complete"
	if b.Counts.Expired > 0 {
		told = fmt.Sprintf("expired before %d got it", b.Counts.Expired)
	}
	told += fmt.Sprintf(": %d of %d sent", b.Counts.Sent, b.Counts.Total)
	if b.Counts.Unknown > 0 {
		told += fmt.Sprintf(", and %d more may have arrived", b.Counts.Unknown)
	}
	return told
}
