package outbox

import (
	"example.com/sluice/models/event"
	"example.com/sluice/models/i18n"
)

// Stopped is the facts of a broadcast that Sluice paused or halted by itself.
type Stopped struct {
	Name  string    `json:"name"`
	Cause StopCause `json:"cause"`
}

// EventKind tells a halt from a pause.
func (s Stopped) EventKind() event.Kind {
	if s.Cause.halts() {
		return event.BroadcastHalted
	}
	return event.BroadcastPausedItself
}

// Summary tells the stop and what to do next, in whole sentences.
func (s Stopped) Summary() i18n.Text {
	if s.Cause.halts() {
		return i18n.T("“%s” was halted. %s", s.Name, s.Cause.Explain())
	}
	return i18n.T("“%s” was paused. %s", s.Name, s.Cause.Explain())
}

// CorrectionHalted is the facts of a correction that Sluice halted.
type CorrectionHalted struct {
	Name    string `json:"name"`
	Version int    `json:"version"`
	// Cause is StopManyRefusals, or StopContentRefused with its Reason.
	Cause  StopCause `json:"cause"`
	Reason Reason    `json:"reason"`
}

// EventKind is event.CorrectionHalted.
func (CorrectionHalted) EventKind() event.Kind { return event.CorrectionHalted }

// Summary tells the halt and its cause, in whole sentences.
func (c CorrectionHalted) Summary() i18n.Text {
	if c.Cause == StopManyRefusals {
		return i18n.T("The correction of “%s” to version %d was halted. Telegram refused %d edits in a row for a reason that Sluice does not recognise.",
			c.Name, c.Version, refusalsToHalt)
	}
	return i18n.T("The correction of “%s” to version %d was halted. %s", c.Name, c.Version, c.Reason.Explain().What)
}
