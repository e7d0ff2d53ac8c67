package outbox

// BroadcastStatus is where a broadcast stands.
type BroadcastStatus string

// The statuses.
const (
	BroadcastDraft     BroadcastStatus = "draft"
	BroadcastScheduled BroadcastStatus = "scheduled"
	// BroadcastPreparing is shown for BroadcastRunning while the audience is still being enqueued. It is not stored.
	BroadcastPreparing BroadcastStatus = "preparing"
	BroadcastRunning   BroadcastStatus = "running"
	BroadcastPaused    BroadcastStatus = "paused"
	BroadcastHalted    BroadcastStatus = "halted"
	BroadcastCompleted BroadcastStatus = "completed"
	BroadcastCancelled BroadcastStatus = "cancelled"
)

// BroadcastStatuses lists every status, in the order of a broadcast's life.
func BroadcastStatuses() []BroadcastStatus {
	return []BroadcastStatus{BroadcastDraft, BroadcastScheduled, BroadcastPreparing, BroadcastRunning, BroadcastPaused, BroadcastHalted, BroadcastCompleted, BroadcastCancelled}
}

// Sending reports whether claims may take the broadcast's copies.
func (s BroadcastStatus) Sending() bool { return s == BroadcastPreparing || s == BroadcastRunning }

// Stopped reports whether the broadcast waits for someone to resume it.
func (s BroadcastStatus) Stopped() bool { return s == BroadcastPaused || s == BroadcastHalted }

// Ended reports whether the broadcast has nothing more to send.
func (s BroadcastStatus) Ended() bool { return s == BroadcastCompleted || s == BroadcastCancelled }
