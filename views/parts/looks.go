package parts

import (
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/views/ui"
)

// StatusLook is how a status reads and what colour it has.
type StatusLook struct {
	Label string
	Tone  ui.Tone
}

var amendmentBadges = map[outbox.Kind]map[broadcast.AmendmentState]StatusLook{
	outbox.KindEdit: {
		broadcast.AmendmentUnderWay:       {"Being corrected", ui.Info},
		broadcast.AmendmentHalted:         {"Correction halted", ui.Danger},
		broadcast.AmendmentDone:           {"Corrected", ui.Special},
		broadcast.AmendmentWithExceptions: {"Corrected, with exceptions", ui.Warning},
	},
	outbox.KindDelete: {
		broadcast.AmendmentUnderWay:       {"Being recalled", ui.Info},
		broadcast.AmendmentDone:           {"Recalled", ui.Special},
		broadcast.AmendmentWithExceptions: {"Recalled, with exceptions", ui.Warning},
	},
}

// BroadcastLooks has the look of each status of a broadcast.
var BroadcastLooks = map[outbox.BroadcastStatus]StatusLook{
	outbox.BroadcastDraft:     {"Draft", ui.Neutral},
	outbox.BroadcastScheduled: {"Scheduled", ui.Special},
	outbox.BroadcastPreparing: {"Preparing", ui.Info},
	outbox.BroadcastRunning:   {"Running", ui.Info},
	outbox.BroadcastPaused:    {"Paused", ui.Warning},
	outbox.BroadcastHalted:    {"Halted", ui.Danger},
	outbox.BroadcastCompleted: {"Completed", ui.Success},
	outbox.BroadcastCancelled: {"Cancelled", ui.Neutral},
}

// DeliveryLooks has the look of each status of a delivery.
var DeliveryLooks = map[outbox.Status]StatusLook{
	outbox.Sent:         {"Sent", ui.Success},
	outbox.Sending:      {"Sending", ui.Info},
	outbox.Pending:      {"Pending", ui.Neutral},
	outbox.Retry:        {"To retry", ui.Info},
	outbox.Failed:       {"Failed", ui.Danger},
	outbox.Unknown:      {"Unknown", ui.Warning},
	outbox.Held:         {"Held", ui.Special},
	outbox.Unsubscribed: {"Unsubscribed", ui.Neutral},
	outbox.Expired:      {"Expired", ui.Neutral},
	outbox.Cancelled:    {"Cancelled", ui.Neutral},
}

var fateLooks = map[outbox.Fate]StatusLook{
	outbox.CorrectionWaiting: {"Correction waiting", ui.Info},
	outbox.Corrected:         {"Corrected", ui.Special},
	outbox.PartlyCorrected:   {"Partly corrected", ui.Warning},
	outbox.NotCorrected:      {"Not corrected", ui.Warning},
	outbox.RecallWaiting:     {"Recall waiting", ui.Info},
	outbox.Recalled:          {"Recalled", ui.Special},
	outbox.PartlyRecalled:    {"Partly recalled", ui.Warning},
	outbox.NotRecalled:       {"Not recalled", ui.Warning},
}

var subscriberStatuses = []struct {
	status subscriber.Status
	label  string
	tone   ui.Tone
}{
	{subscriber.StatusActive, "Active", ui.Success},
	{subscriber.StatusUnsubscribed, "Unsubscribed", ui.Neutral},
	{subscriber.StatusBlocked, "Blocked", ui.Danger},
	{subscriber.StatusUnreachable, "Unreachable", ui.Warning},
}
