package alert

import (
	"fmt"
	"strings"

	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/event"
	"example.com/sluice/models/outbox"
)

// noticeOf words an event from its facts.
func noticeOf(e event.Event) (notice, error) {
	about := func(trigger Trigger, body string) notice {
		return notice{trigger: trigger, botID: e.BotID, broadcastID: e.BroadcastID, body: body}
	}
	switch e.Kind {
	case event.BroadcastFinished:
		finished, err := event.FactsOf[broadcast.Finished](e)
		return about(Finished, results(finished)), err
	case event.BroadcastHalted:
		stopped, err := event.FactsOf[outbox.Stopped](e)
		return about(Halted, stopped.Summary().String()), err
	case event.BroadcastPausedItself:
		stopped, err := event.FactsOf[outbox.Stopped](e)
		return about(PausedItself, stopped.Summary().String()), err
	case event.CorrectionHalted:
		halted, err := event.FactsOf[outbox.CorrectionHalted](e)
		return about(Halted, halted.Summary().String()), err
	case event.ApprovalRequested:
		requested, err := event.FactsOf[broadcast.ApprovalRequested](e)
		return about(AwaitsApproval, requested.Summary().String()+"."), err
	case event.AlertCarriedOver:
		carried, err := event.FactsOf[carriedOver](e)
		return about(carried.Trigger, carried.Body), err
	}
	return notice{}, fmt.Errorf("no alert tells of %q", e.Kind)
}

// results adds to a broadcast's ending what became of the copies that were not sent.
func results(finished broadcast.Finished) string {
	parts := []string{finished.Summary().String()}
	for _, status := range outbox.Statuses() {
		if n := finished.Counts.In(status); n > 0 && status != outbox.Sent {
			parts = append(parts, fmt.Sprintf("%d %s", n, status))
		}
	}
	return strings.Join(parts, ", ") + "."
}

// carriedOver is the facts of an alert that the migration to events found untold.
type carriedOver struct {
	Trigger Trigger `json:"trigger"`
	Body    string  `json:"body"`
}

// EventKind is event.AlertCarriedOver.
func (carriedOver) EventKind() event.Kind { return event.AlertCarriedOver }
