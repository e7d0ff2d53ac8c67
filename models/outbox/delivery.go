// Package outbox holds deliveries, the lane that gates them, and the claim and
// settle that move them. It knows outcomes, and nothing of Telegram.
package outbox

// Kind is the purpose of a delivery.
type Kind string

// The kinds. Only copies count towards a broadcast's totals.
const (
	KindCopy    Kind = "copy"
	KindPreview Kind = "preview"
	KindReply   Kind = "reply"
	KindDirect  Kind = "direct"
	KindAlert   Kind = "alert"
	KindEdit    Kind = "edit"
	KindDelete  Kind = "delete"
)
