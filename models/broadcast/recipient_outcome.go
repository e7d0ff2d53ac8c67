package broadcast

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
)

const notSent = "Not sent:"

// outcome tells what a copy or a direct message has come to, as far as its row shows.
func outcome(d outbox.Delivery) Sentence {
	why := midSentence(d.Reason.Explain().What.String())
	switch d.Status {
	case outbox.Sent:
		return sent(d)
	case outbox.Sending:
		return say("The message is on its way to Telegram now.")
	case outbox.Pending:
		return say("Waiting for its turn in the queue.")
	case outbox.Retry:
		return Sentence{"Waiting to be tried again from ", &d.DueAt, ": " + why + "."}
	case outbox.Unknown:
		return say("The outcome is unknown, and the message may have arrived: %s.", why)
	case outbox.Held:
		return say("Held for an operator to review: %s.", why)
	case outbox.Failed:
		return Sentence{"Failed on ", &d.ChangedAt, ": " + why + "."}
	default:
		return say("%s %s.", notSent, why)
	}
}

func sent(d outbox.Delivery) Sentence {
	if d.Reason == outbox.ReasonMarkedSent {
		return Sentence{"An operator marked it as sent on ", &d.ChangedAt, ", though Telegram never confirmed it."}
	}
	var rest string
	if d.Version > 0 {
		rest = fmt.Sprintf(" as version %d", d.Version)
	}
	if d.MessageID != nil {
		rest += fmt.Sprintf(", with message id %d", *d.MessageID)
	}
	return Sentence{"Sent on ", &d.ChangedAt, rest + "."}
}

// withDoubt adds what an earlier call may have left in the chat.
func withDoubt(s Sentence, d outbox.Delivery) Sentence {
	switch {
	case d.HidesDoubt():
		s.Before = strings.Replace(s.Before, notSent, "Not sent again:", 1)
		s.After += " An earlier try may have arrived, so the chat may hold a copy."
	case d.UnfoundVersion != nil && d.MessageID != nil:
		s.After += " An earlier try may have arrived too, so the chat may hold a second copy."
	}
	return s
}

// later tells how the last edit or deletion of a sent copy ended, as the end of a
// sentence. If that left the copy as it was, the last edit that worked comes first.
func (e evidence) later() string {
	var told []string
	for _, amendment := range slices.Backward(e.amendments) {
		worked, failed := amendment.Status == outbox.Sent, amendment.Status == outbox.Failed || amendment.Status == outbox.Held
		if worked || failed && len(told) == 0 {
			told = slices.Insert(told, 0, midSentence(amendmentOutcome(amendment)))
		}
		if worked {
			break
		}
	}
	if len(told) == 0 {
		return ""
	}
	return ", and later " + strings.Join(told, ", then ")
}

// addFate says what the correction or the recall in force has yet to do, or cannot do.
func (e evidence) addFate(v *Verdict) {
	amendment := e.broadcast.amendment()
	work, deed := fmt.Sprintf("the correction to version %d", amendment.Version), "edit"
	if amendment.Kind == outbox.KindDelete {
		work, deed = "the recall", "delete"
	}
	if v.Fate == outbox.CorrectionWaiting || v.Fate == outbox.RecallWaiting {
		v.Explanation.After += fmt.Sprintf(" It is waiting for %s to %s it.", work, deed)
	}
	if unfound := e.copy.UnfoundVersion; unfound != nil && amendment.Covers(*unfound) {
		v.Explanation.After += fmt.Sprintf(" Sluice has no message id for that copy, so %s cannot %s it.", work, deed)
		v.Next = outbox.ReasonNoMessageID.Explain().Next.String()
	}
	for _, row := range e.amendments {
		if row.Version == amendment.Version && (row.Status == outbox.Failed || row.Status == outbox.Held) {
			v.Next = row.Explain().What.String() + " " + row.Explain().Next.String()
		}
	}
}

// DirectVerdict is what became of a direct message. It leaves out the text, which support may not read.
type DirectVerdict struct {
	ID          int64         `json:"id"`
	Status      outbox.Status `json:"status"`
	ChangedAt   time.Time     `json:"changed_at"`
	Explanation Sentence      `json:"explanation"`
}

func (c chatRecord) directVerdicts(tx *gorm.DB) ([]DirectVerdict, error) {
	messages, err := outbox.DirectTo(tx, c.bot.ID, c.ids, recentVerdicts)
	verdicts := make([]DirectVerdict, len(messages))
	for i, d := range messages {
		waits := d.Status == outbox.Pending || d.Status == outbox.Retry
		if waits && d.ExpiresAt != nil && !d.ExpiresAt.After(c.now) {
			// A closed gate runs no claim, so the row does not say so yet.
			d.Status, d.Reason, waits = outbox.Expired, outbox.ReasonExpired, false
		}
		explanation := outcome(d)
		if waits && c.gate.State != lane.GateOpen {
			explanation = say("Waiting until the bot can send. %s", c.gate.Reason)
		}
		verdicts[i] = DirectVerdict{ID: d.ID, Status: d.Status, ChangedAt: d.ChangedAt, Explanation: withDoubt(explanation, d)}
	}
	return verdicts, err
}
