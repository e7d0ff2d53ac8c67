package outbox

import (
	"example.com/sluice/models/i18n"
)

var broadcastStatusLabels = map[BroadcastStatus]i18n.Text{
	BroadcastDraft:     i18n.T("draft"),
	BroadcastScheduled: i18n.T("scheduled"),
	BroadcastPreparing: i18n.T("preparing"),
	BroadcastRunning:   i18n.T("running"),
	BroadcastPaused:    i18n.T("paused"),
	BroadcastHalted:    i18n.T("halted"),
	BroadcastCompleted: i18n.T("completed"),
	BroadcastCancelled: i18n.T("cancelled"),
}

// Label is the status as it reads among other words.
func (s BroadcastStatus) Label() i18n.Text {
	if label, ok := broadcastStatusLabels[s]; ok {
		return label
	}
	return i18n.Verbatim(string(s))
}
