package broadcast

import (
	"gorm.io/gorm"

	"example.com/sluice/models/event"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
)

// Finished is the facts of a broadcast that has completed.
type Finished struct {
	Name   string        `json:"name"`
	Counts outbox.Counts `json:"counts"`
}

// EventKind is event.BroadcastFinished.
func (Finished) EventKind() event.Kind { return event.BroadcastFinished }

// Summary tells how the broadcast ended, with no full stop.
func (f Finished) Summary() i18n.Text {
	sent := sentOutOf(f.Counts, f.Counts.Total)
	if f.Counts.Expired > 0 {
		return i18n.T("“%s” expired before %d got it: %s", f.Name, f.Counts.Expired, sent)
	}
	return i18n.T("“%s” is complete: %s", f.Name, sent)
}

// sentOutOf tells how many copies of a total were sent, and how many more may have been.
func sentOutOf(counts outbox.Counts, total int64) i18n.Text {
	if counts.Unknown > 0 {
		return i18n.T("%d of %d sent, and %d more may have arrived", counts.Sent, total, counts.Unknown)
	}
	return i18n.T("%d of %d sent", counts.Sent, total)
}

// ApprovalRequested is the facts of a request for approval.
type ApprovalRequested struct {
	Name       string  `json:"name"`
	Version    int     `json:"version"`
	Recipients int64   `json:"recipients"`
	TopicName  string  `json:"topic_name"`
	Options    Options `json:"options"`
}

// EventKind is event.ApprovalRequested.
func (ApprovalRequested) EventKind() event.Kind { return event.ApprovalRequested }

// Summary tells what was asked for, with no full stop.
func (a ApprovalRequested) Summary() i18n.Text {
	return i18n.T("Asked for approval of “%s”, version %d, to an audience of %d in “%s”, %s", a.Name, a.Version, a.Recipients, a.TopicName, a.Options.terms())
}

// record writes an event that happened to the broadcast.
func (b Broadcast) record(tx *gorm.DB, facts event.Facts) error {
	return event.Record(tx, event.Subject{BotID: b.BotID, BroadcastID: b.ID}, facts)
}
