package parts

import (
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/views/ui"
)

// StatusLook is how a status reads and what colour it has.
type StatusLook struct {
	Label i18n.Text
	Tone  ui.Tone
}

var amendmentLooks = map[outbox.Kind]map[broadcast.AmendmentState]StatusLook{
	outbox.KindEdit: {
		broadcast.AmendmentUnderWay:       {i18n.T("Being corrected"), ui.Info},
		broadcast.AmendmentHalted:         {i18n.T("Correction halted"), ui.Danger},
		broadcast.AmendmentDone:           {i18n.T("Corrected"), ui.Special},
		broadcast.AmendmentWithExceptions: {i18n.T("Corrected, with exceptions"), ui.Warning},
	},
	outbox.KindDelete: {
		broadcast.AmendmentUnderWay:       {i18n.T("Being recalled"), ui.Info},
		broadcast.AmendmentDone:           {i18n.T("Recalled"), ui.Special},
		broadcast.AmendmentWithExceptions: {i18n.T("Recalled, with exceptions"), ui.Warning},
	},
}

// BroadcastLooks has the look of each status of a broadcast.
var BroadcastLooks = map[outbox.BroadcastStatus]StatusLook{
	outbox.BroadcastDraft:     {i18n.T("Draft"), ui.Neutral},
	outbox.BroadcastScheduled: {i18n.T("Scheduled"), ui.Special},
	outbox.BroadcastPreparing: {i18n.T("Preparing"), ui.Info},
	outbox.BroadcastRunning:   {i18n.T("Running"), ui.Info},
	outbox.BroadcastPaused:    {i18n.T("Paused"), ui.Warning},
	outbox.BroadcastHalted:    {i18n.T("Halted"), ui.Danger},
	outbox.BroadcastCompleted: {i18n.T("Completed"), ui.Success},
	outbox.BroadcastCancelled: {i18n.T("Cancelled"), ui.Neutral},
}

// DeliveryLooks has the look of each status of a delivery.
var DeliveryLooks = map[outbox.Status]StatusLook{
	outbox.Sent:         {i18n.T("Sent"), ui.Success},
	outbox.Sending:      {i18n.T("Sending"), ui.Info},
	outbox.Pending:      {i18n.T("Pending"), ui.Neutral},
	outbox.Retry:        {i18n.T("To retry"), ui.Info},
	outbox.Failed:       {i18n.T("Failed"), ui.Danger},
	outbox.Unknown:      {i18n.T("Unknown"), ui.Warning},
	outbox.Held:         {i18n.T("Held"), ui.Special},
	outbox.Unsubscribed: {i18n.T("Unsubscribed"), ui.Neutral},
	outbox.Expired:      {i18n.T("Expired"), ui.Neutral},
	outbox.Cancelled:    {i18n.T("Cancelled"), ui.Neutral},
}

var amendmentResultLooks = map[outbox.AmendmentResult]StatusLook{
	outbox.CorrectionWaiting: {i18n.T("Correction waiting"), ui.Info},
	outbox.Corrected:         {i18n.T("Corrected"), ui.Special},
	outbox.PartlyCorrected:   {i18n.T("Partly corrected"), ui.Warning},
	outbox.NotCorrected:      {i18n.T("Not corrected"), ui.Warning},
	outbox.RecallWaiting:     {i18n.T("Recall waiting"), ui.Info},
	outbox.Recalled:          {i18n.T("Recalled"), ui.Special},
	outbox.PartlyRecalled:    {i18n.T("Partly recalled"), ui.Warning},
	outbox.NotRecalled:       {i18n.T("Not recalled"), ui.Warning},
}

var subscriberStatuses = []struct {
	status subscriber.Status
	label  i18n.Text
	tone   ui.Tone
}{
	{subscriber.StatusActive, i18n.T("Active"), ui.Success},
	{subscriber.StatusNeverSubscribed, i18n.T("Never subscribed"), ui.Info},
	{subscriber.StatusLeft, i18n.T("Left"), ui.Neutral},
	{subscriber.StatusRemoved, i18n.T("Removed"), ui.Neutral},
	{subscriber.StatusUnsubscribed, i18n.T("Unsubscribed, in any way"), ui.Neutral},
	{subscriber.StatusBlocked, i18n.T("Blocked"), ui.Danger},
	{subscriber.StatusUnreachable, i18n.T("Unreachable"), ui.Warning},
}
