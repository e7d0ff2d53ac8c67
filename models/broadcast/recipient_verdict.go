package broadcast

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"example.com/sluice/models/audience"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

// Sentence is one sentence that may name a moment. The moment is kept apart,
// so that a page can show it in the viewer's zone; as text it is in UTC.
type Sentence struct {
	Before string
	At     *time.Time
	After  string
}

func (s Sentence) String() string {
	if s.At == nil {
		return s.Before + s.After
	}
	return s.Before + s.At.UTC().Format("2 Jan 2006, 15:04 MST") + s.After
}

// MarshalText makes a Sentence a JSON string.
func (s Sentence) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

func say(format string, args ...any) Sentence { return Sentence{Before: fmt.Sprintf(format, args...)} }

// midSentence makes one of Sluice's own sentences or phrases fit after a colon.
func midSentence(words string) string {
	words = strings.TrimSuffix(words, ".")
	if words == "" || strings.HasPrefix(words, "Telegram") || strings.HasPrefix(words, "Sluice") {
		return words
	}
	return strings.ToLower(words[:1]) + words[1:]
}

func (e evidence) verdict() Verdict {
	v := Verdict{BroadcastID: e.broadcast.ID, BroadcastName: e.broadcast.Name, LaunchedAt: e.broadcast.LaunchedAt}
	if e.copy == nil {
		v.Status, v.Explanation = e.withoutCopy()
		if e.person == nil && e.broadcast.LaunchedAt != nil {
			v.Next = "If the person has been erased, Sluice no longer knows whether they got it."
		}
		return v
	}
	v.Status, v.Fate, v.Next = e.copy.Status, e.copy.AmendmentResult, e.copy.Reason.Explain().Next.String()
	v.Explanation = outcome(*e.copy)
	switch v.Status { //nolint:exhaustive // The others need no more than the delivery tells.
	case outbox.Pending, outbox.Retry:
		v.Explanation = e.waiting()
	case outbox.Unsubscribed:
		v.Explanation = cmp.Or(e.leftBeforeItsTurn(), v.Explanation)
	case outbox.Sent:
		v.Explanation.After = strings.TrimSuffix(v.Explanation.After, ".") + e.later() + "."
	}
	v.Explanation = withDoubt(v.Explanation, *e.copy)
	e.addFate(&v)
	return v
}

// waiting names what stands in the copy's way, the most lasting obstacle first.
func (e evidence) waiting() Sentence {
	b, due := e.broadcast, e.copy.DueAt
	later := due.After(e.now.Add(noticeableWait))
	switch {
	case e.gate.Standby:
		return say("It was waiting when this data was taken, and the old installation may have sent it since.")
	case b.Status == outbox.BroadcastCancelled:
		return say("It will not be sent: the broadcast was cancelled.")
	case b.expired(e.now):
		return say("It will not be sent: the broadcast has expired.")
	case b.expired(due):
		return say("It will not be sent: the broadcast expires before it is due for this chat.")
	case e.person == nil || e.forfeited:
		return say("It will be skipped when its turn comes: since the launch the chat has unsubscribed or gone out of reach.")
	case b.Status.Stopped():
		return say("Waiting until an operator resumes the broadcast, which is %s.", b.Status)
	case e.gate.Hold == lane.HoldBotFrozen:
		return say("Waiting until Telegram lifts its freeze of the bot, and an admin saves the token again.")
	case e.gate.State == lane.GateHeld:
		return say("Waiting until an admin replaces the bot's token, which Telegram refused.")
	case e.gate.CopiesWait != nil:
		return say("Waiting, like every broadcast of this bot. %s", e.gate.CopiesWait.Reason)
	case due.After(e.now) && e.copy.Reason == outbox.ReasonQuietHours:
		zone := outbox.ZoneOf(e.person.Timezone, e.bot.Timezone)
		return say("Waiting for the chat's quiet hours to end at %s their time (%s).", due.In(zone).Format("15:04"), zone)
	case e.gate.State == lane.GateWaiting && (!later || due.Before(*e.gate.NotBefore)):
		cause, _, _ := strings.Cut(e.gate.Reason.String(), ".")
		return Sentence{"Waiting behind the bot's flood gate until ", e.gate.NotBefore, ": " + midSentence(cause) + "."}
	case e.copy.Status == outbox.Retry:
		return Sentence{"Waiting to be tried again from ", &due, ": " + midSentence(e.copy.Reason.Explain().What.String()) + "."}
	case later:
		return Sentence{"Waiting until ", &due, ", when it is due for this chat."}
	}
	return say("Waiting for its turn in the queue.")
}

// leftBeforeItsTurn dates the opt-out or the block that closed the copy, if the history has it.
func (e evidence) leftBeforeItsTurn() Sentence {
	const rest = ", after the launch and before its turn came."
	for _, event := range e.history {
		switch optedOut := e.copy.Reason == outbox.ReasonOptedOut; {
		case event.At.After(e.copy.ChangedAt):
		case optedOut && event.Kind == subscriber.HistoryUnsubscribed && event.Topic == e.broadcast.Audience.Topic:
			return Sentence{"Not sent: the chat unsubscribed on ", &event.At, rest}
		case !optedOut && event.Kind == subscriber.HistoryBlocked:
			return Sentence{"Not sent: the chat blocked the bot on ", &event.At, rest}
		case !optedOut && event.Kind == subscriber.HistoryUnreachable:
			return Sentence{"Not sent: the chat became unreachable on ", &event.At, rest}
		}
	}
	return Sentence{}
}

func (e evidence) withoutCopy() (outbox.Status, Sentence) {
	b := e.broadcast
	switch {
	case b.Status == outbox.BroadcastDraft:
		return Excluded, say("The broadcast is still a draft, so nobody has been sent it.")
	case b.launchWasLost():
		return outbox.Unknown, say("The broadcast was launched after the backup that this data comes from, and who got it is not known.")
	case b.LaunchedAt == nil && b.Status == outbox.BroadcastCancelled:
		return Excluded, say("The broadcast was cancelled before it started, so nobody was sent it.")
	case b.LaunchedAt == nil && e.standing.Included:
		return outbox.Pending, e.yetToStart()
	case b.LaunchedAt == nil:
		return Excluded, say("The broadcast has not started, and as things stand the chat is left out: %s.", e.standing.Clause)
	case !e.standing.Included:
		return Excluded, e.leftOut()
	case b.CopyCursor != nil:
		return outbox.Pending, say("The chat is in the audience, and Sluice is still making the list of recipients.")
	case b.Pruned:
		return outbox.Unknown, say("The chat was in the audience, but retention has removed the record of what became of its copy.")
	case b.Status == outbox.BroadcastCancelled:
		return outbox.Cancelled, say("Not sent: the broadcast was cancelled before the chat was on its list of recipients.")
	}
	return Excluded, say("Left out: the chat was in the audience at the launch, but left it while the list of recipients was being made.")
}

func (e evidence) yetToStart() Sentence {
	const included = "The broadcast has not started, and as things stand the chat is in its audience"
	b := e.broadcast
	if b.Status != outbox.BroadcastScheduled || e.person == nil {
		return say("%s.", included)
	}
	due := b.firstSlot(bot.Clock{Timezone: e.person.Timezone, QuietHours: bot.QuietHours(e.person.QuietHours)}, e.bot, e.now).DueAt
	if b.expired(due) {
		return say("%s, but it expires before it is due for this chat.", included)
	}
	return Sentence{included + ", due on ", &due, "."}
}

// leftOut rests on the standing alone, so nothing that the chat does later changes it.
func (e evidence) leftOut() Sentence {
	standing, topic := e.standing, e.broadcast.TopicName
	switch standing.Cause {
	case audience.CauseStranger:
		return say("Left out: the chat was not subscribed at the launch, and the bot has no record of it.")
	case audience.CauseUnsubscribed:
		return Sentence{fmt.Sprintf("Left out: the chat unsubscribed from “%s” on ", topic), standing.Since, ", before the launch."}
	case audience.CauseBlocked:
		return Sentence{"Left out: the chat blocked the bot on ", standing.Since, ", before the launch."}
	case audience.CauseUnreachable:
		return Sentence{"Left out: the chat became unreachable on ", standing.Since, ", before the launch."}
	case audience.CauseLanguage:
		return say("Left out: the chat's language at the launch was %s, and the broadcast went only to %s.",
			cmp.Or(standing.Language, "not known"), strings.Join(e.broadcast.Audience.Languages, ", "))
	case audience.CauseSegment:
		return say("Left out by the segment: at the launch it was %s.", standing.Clause)
	default:
		return say("Left out: the chat was not subscribed to “%s” at the launch.", topic)
	}
}
