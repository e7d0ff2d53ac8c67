package outbox

import (
	"slices"
	"strings"
	"time"
)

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

// traits are the rules that bind one kind of delivery. Code that applies a rule
// asks for the trait. It names a kind only where it means that very thing, such
// as the copies of a broadcast.
type traits struct {
	// queue is where it waits. The SQL function delivery_queue must agree.
	queue queueClass
	// single: it carries its own message, and belongs to no broadcast.
	single bool
	// rendered: its message is a version of its broadcast, filled in for the chat.
	rendered bool
	// amends: it changes a copy that was sent, and sends nothing new.
	amends bool
	// needsConsent: it goes only to a chat that is still subscribed and within reach.
	needsConsent bool
	// mayNeedConsent: the same holds if it names a topic, as things stand at the claim.
	mayNeedConsent bool
	// keepsHours: it waits for the chat's local time, and for the end of quiet hours.
	keepsHours bool
	// repeatable: doing it twice is harmless, so a call that is left in doubt is made again.
	repeatable bool
	// reviewed: a person decides on it once it is unknown or held. The other
	// kinds are stale before anyone could.
	reviewed bool
	// halts: Telegram's refusals of it can halt its broadcast, or the correction.
	halts bool
	// allowsGaps: it goes even if a placeholder has no value. A test account need not be a subscriber.
	allowsGaps bool
	// failsFast: a lane's trial counts as an attempt. Whoever waits for it is better served by a failure.
	failsFast bool
	// lifetime is how long it is worth sending. Zero sets no limit.
	lifetime time.Duration
}

// replyLifetime is as long as Telegram keeps the command itself. A crowd that comes at once is answered
// at the free pace, which can take hours, and whoever gets no greeting has no button to subscribe with.
const replyLifetime = 24 * time.Hour

var kinds = map[Kind]traits{
	KindCopy:    {queue: withItsBroadcast, rendered: true, needsConsent: true, keepsHours: true, reviewed: true, halts: true},
	KindPreview: {queue: withMessages, rendered: true, allowsGaps: true, failsFast: true},
	KindReply:   {queue: withMessages, single: true, lifetime: replyLifetime},
	KindDirect:  {queue: withMessages, single: true, mayNeedConsent: true, reviewed: true},
	KindAlert:   {queue: withMessages, single: true},
	KindEdit:    {queue: withAmendments, rendered: true, amends: true, repeatable: true, reviewed: true, halts: true},
	KindDelete:  {queue: withAmendments, amends: true, repeatable: true, reviewed: true},
}

// queueClass says which of a bot's queues a kind waits in.
type queueClass int

const (
	// withMessages is the queues from previewQueue to replyQueue.
	withMessages queueClass = iota
	// withAmendments is amendmentQueue.
	withAmendments
	// withItsBroadcast is the two queues that each broadcast has. Only these stop for a
	// pause, a canary or the intake hold, keep to a top speed, and are paid for.
	withItsBroadcast
)

func (k Kind) traits() traits { return kinds[k] }

// Amends reports whether a delivery of the kind changes a copy.
func (k Kind) Amends() bool { return k.traits().amends }

// Conditions on the column kind, of deliveries or of tallies.
var (
	repeatableSQL     = kindsWith(func(t traits) bool { return t.repeatable })
	reviewedSQL       = kindsWith(func(t traits) bool { return t.reviewed })
	reviewedSingleSQL = kindsWith(func(t traits) bool { return t.reviewed && t.single })
	// duplicableSQL is for the kinds that give a chat a second message when a person sends them again.
	duplicableSQL = kindsWith(func(t traits) bool { return t.reviewed && !t.repeatable })

	withMessagesSQL     = kindsWith(func(t traits) bool { return t.queue == withMessages })
	withAmendmentsSQL   = kindsWith(func(t traits) bool { return t.queue == withAmendments })
	withItsBroadcastSQL = kindsWith(func(t traits) bool { return t.queue == withItsBroadcast })
)

// kindsWith returns the condition for the kinds that have a trait. They are
// written out, since a parameter would keep the planner from a partial index.
func kindsWith(has func(traits) bool) string {
	var quoted []string
	for kind, t := range kinds {
		if has(t) {
			quoted = append(quoted, "'"+string(kind)+"'")
		}
	}
	slices.Sort(quoted)
	return "kind IN (" + strings.Join(quoted, ", ") + ")"
}
