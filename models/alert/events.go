package alert

import (
	"fmt"

	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/event"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/outbox"
)

// noticeOf words an event from its facts.
func noticeOf(e event.Event) (notice, error) {
	about := func(trigger Trigger, body i18n.Text) notice {
		return notice{trigger: trigger, botID: e.BotID, broadcastID: e.BroadcastID, body: body}
	}
	switch e.Kind {
	case event.BroadcastFinished:
		finished, err := event.FactsOf[broadcast.Finished](e)
		return about(Finished, results(finished)), err
	case event.BroadcastHalted:
		stopped, err := event.FactsOf[outbox.Stopped](e)
		return about(Halted, stopped.Summary()), err
	case event.BroadcastPausedItself:
		stopped, err := event.FactsOf[outbox.Stopped](e)
		return about(PausedItself, stopped.Summary()), err
	case event.CorrectionHalted:
		halted, err := event.FactsOf[outbox.CorrectionHalted](e)
		return about(Halted, halted.Summary()), err
	case event.ApprovalRequested:
		requested, err := event.FactsOf[broadcast.ApprovalRequested](e)
		return about(AwaitsApproval, i18n.T("%s.", requested.Summary())), err
	case event.MirrorFailed:
		failed, err := event.FactsOf[importer.MirrorFailed](e)
		return notice{trigger: MirrorFailed, botID: e.BotID, importID: failed.ImportID, body: failed.Summary()}, err
	case event.AlertCarriedOver:
		carried, err := event.FactsOf[carriedOver](e)
		return about(carried.Trigger, i18n.Verbatim(carried.Body)), err
	}
	return notice{}, fmt.Errorf("no alert tells of %q", e.Kind)
}

// results adds to a broadcast's ending what became of the copies that were not sent.
func results(finished broadcast.Finished) i18n.Text {
	parts := []i18n.Text{finished.Summary()}
	for _, status := range outbox.Statuses() {
		if n := finished.Counts.In(status); n > 0 && status != outbox.Sent {
			parts = append(parts, countIn(status, n))
		}
	}
	return i18n.T("%s.", i18n.List(parts...))
}

// countIn says how many copies have a status.
func countIn(status outbox.Status, n int64) i18n.Text {
	switch status {
	case outbox.Pending:
		return i18n.T("%d pending", n)
	case outbox.Sending:
		return i18n.T("%d sending", n)
	case outbox.Retry:
		return i18n.T("%d retry", n)
	case outbox.Sent:
		return i18n.T("%d sent", n)
	case outbox.Failed:
		return i18n.T("%d failed", n)
	case outbox.Unknown:
		return i18n.T("%d unknown", n)
	case outbox.Held:
		return i18n.T("%d held", n)
	case outbox.Unsubscribed:
		return i18n.T("%d unsubscribed", n)
	case outbox.Expired:
		return i18n.T("%d expired", n)
	case outbox.Cancelled:
		return i18n.T("%d cancelled", n)
	}
	return i18n.Text{}
}

// carriedOver is the facts of an alert that the migration to events found untold.
type carriedOver struct {
	Trigger Trigger `json:"trigger"`
	Body    string  `json:"body"`
}

// EventKind is event.AlertCarriedOver.
func (carriedOver) EventKind() event.Kind { return event.AlertCarriedOver }
