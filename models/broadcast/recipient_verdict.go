package broadcast

import (
	"slices"
	"time"

	"example.com/sluice/models/audience"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

func (e evidence) verdict() Verdict {
	v := Verdict{BroadcastID: e.broadcast.ID, BroadcastName: e.broadcast.Name, LaunchedAt: e.broadcast.LaunchedAt}
	if e.copy == nil {
		v.Status, v.Explanation = e.withoutCopy()
		if e.person == nil && e.broadcast.LaunchedAt != nil {
			v.Next = i18n.T("If the person has been erased, Sluice no longer knows whether they got it.")
		}
		return v
	}
	v.Status, v.AmendmentResult, v.Next = e.copy.Status, e.copy.AmendmentResult, e.copy.Reason.Explain().Next
	v.Explanation = i18n.Sentences(e.copyOutcome(), e.copy.Doubt())
	e.addAmendment(&v)
	return v
}

// copyOutcome is outcome, with what the broadcast, the bot and the chat's history add to it.
func (e evidence) copyOutcome() i18n.Text {
	switch e.copy.Status {
	case outbox.Pending, outbox.Retry:
		return e.waiting()
	case outbox.Unsubscribed:
		return e.leftBeforeItsTurn()
	case outbox.Sent:
		return i18n.Sentences(sentOutcome(*e.copy), e.lastAmendments())
	default:
		return outcome(*e.copy)
	}
}

// waiting names what stands in the copy's way, the most lasting obstacle first.
func (e evidence) waiting() i18n.Text {
	b, due := e.broadcast, e.copy.DueAt
	later := due.After(e.now.Add(noticeableWait))
	switch {
	case e.gate.Standby:
		return i18n.T("It was waiting when this data was taken, and the old installation may have sent it since.")
	case b.Status == outbox.BroadcastCancelled:
		return i18n.T("It will not be sent: the broadcast was cancelled.")
	case b.expired(e.now):
		return i18n.T("It will not be sent: the broadcast has expired.")
	case b.expired(due):
		return i18n.T("It will not be sent: the broadcast expires before it is due for this chat.")
	case e.person == nil || e.forfeited:
		return i18n.T("It will be skipped when its turn comes: since the launch the chat has unsubscribed or gone out of reach.")
	case b.Status.Stopped():
		return i18n.T("Waiting until an operator resumes the broadcast, which is %s.", b.Status.Label())
	case e.gate.Hold == lane.HoldBotFrozen:
		return i18n.T("Waiting until Telegram lifts its freeze of the bot, and an admin saves the token again.")
	case e.gate.State == lane.GateHeld:
		return i18n.T("Waiting until an admin replaces the bot's token, which Telegram refused.")
	case e.gate.CopiesWait != nil:
		return i18n.T("Waiting, like every broadcast of this bot. %s", e.gate.CopiesWait.Reason)
	case due.After(e.now) && e.copy.Reason == outbox.ReasonQuietHours:
		zone := outbox.ZoneOf(e.person.Timezone, e.bot.Timezone)
		return i18n.T("Waiting for the chat's quiet hours to end at %s their time (%s).", due.In(zone).Format("15:04"), zone)
	case e.gate.State == lane.GateWaiting && (!later || due.Before(*e.gate.NotBefore)):
		return i18n.T("Waiting behind the bot's flood gate until %s: %s", i18n.Time(*e.gate.NotBefore), e.gate.WaitCause)
	case later && e.copy.Status != outbox.Retry:
		return i18n.T("Waiting until %s, when it is due for this chat.", i18n.Time(due))
	}
	return outcome(*e.copy)
}

// leftBeforeItsTurn dates the opt-out or the block that closed the copy, if the history has it.
func (e evidence) leftBeforeItsTurn() i18n.Text {
	optedOut := e.copy.Reason == outbox.ReasonOptedOut
	for _, entry := range e.history {
		if entry.At.After(e.copy.ChangedAt) {
			continue
		}
		switch at := i18n.Time(entry.At); {
		case optedOut && entry.TakenByImport && entry.Topic == e.broadcast.Audience.Topic:
			return notSentOutcome(*e.copy, i18n.T("An import removed the chat from the topic on %s, after the launch and before its turn came.", at))
		case optedOut && entry.Kind == subscriber.HistoryUnsubscribed && entry.Topic == e.broadcast.Audience.Topic:
			return notSentOutcome(*e.copy, i18n.T("The chat unsubscribed on %s, after the launch and before its turn came.", at))
		case !optedOut && entry.Kind == subscriber.HistoryBlocked:
			return notSentOutcome(*e.copy, i18n.T("The chat blocked the bot on %s, after the launch and before its turn came.", at))
		case !optedOut && entry.Kind == subscriber.HistoryUnreachable:
			return notSentOutcome(*e.copy, i18n.T("The chat became unreachable on %s, after the launch and before its turn came.", at))
		}
	}
	return outcome(*e.copy)
}

func (e evidence) withoutCopy() (outbox.Status, i18n.Text) {
	b := e.broadcast
	switch {
	case b.Status == outbox.BroadcastDraft:
		return Excluded, i18n.T("The broadcast is still a draft, so nobody has been sent it.")
	case b.launchWasLost():
		return outbox.Unknown, i18n.T("The broadcast was launched after the backup that this data comes from, and who got it is not known.")
	case b.LaunchedAt == nil && b.Status == outbox.BroadcastCancelled:
		return Excluded, i18n.T("The broadcast was cancelled before it started, so nobody was sent it.")
	case e.standing.Included && e.standing.Partial && (b.LaunchedAt == nil || b.Pruned):
		return outbox.Unknown, i18n.T("Whether the chat belongs to the audience depends on who received an earlier broadcast, and retention has removed that record.")
	case b.LaunchedAt == nil && e.standing.Included:
		return outbox.Pending, e.yetToStart()
	case b.LaunchedAt == nil:
		return Excluded, i18n.T("The broadcast has not started, and as things stand the chat is left out: %s.", e.standing.Clause)
	case e.standing.Cause == audience.CauseNotInSheet && b.Sheet.Pruned:
		return outbox.Unknown, i18n.T("The broadcast went to the chats of a sheet, and retention has removed its rows.")
	case !e.standing.Included:
		return Excluded, e.leftOut()
	case b.CopyCursor != nil:
		return outbox.Pending, i18n.T("The chat is in the audience, and Sluice is still making the list of recipients.")
	case b.Pruned:
		return outbox.Unknown, i18n.T("The chat was in the audience, but retention has removed the record of what became of its copy.")
	case b.Status == outbox.BroadcastCancelled:
		return outbox.Cancelled, i18n.T("Not sent: the broadcast was cancelled before the chat was on its list of recipients.")
	case e.standing.Partial:
		return Excluded, i18n.T("Left out, most likely by the rule about an earlier broadcast, whose record retention has removed. The chat met every other rule at the launch.")
	}
	return Excluded, i18n.T("Left out: the chat was in the audience at the launch, but left it while the list of recipients was being made.")
}

func (e evidence) yetToStart() i18n.Text {
	b := e.broadcast
	if b.Status != outbox.BroadcastScheduled || e.person == nil {
		return i18n.T("The broadcast has not started, and as things stand the chat is in its audience.")
	}
	due := b.firstSlot(bot.Clock{Timezone: e.person.Timezone, QuietHours: bot.QuietHours(e.person.QuietHours)}, e.bot, e.now).DueAt
	if b.expired(due) {
		return i18n.T("The broadcast has not started, and as things stand the chat is in its audience, but it expires before it is due for this chat.")
	}
	return i18n.T("The broadcast has not started, and as things stand the chat is in its audience, due on %s.", i18n.Time(due))
}

func (e evidence) removedByImportAt(moment time.Time) bool {
	return slices.ContainsFunc(e.history, func(entry subscriber.HistoryEntry) bool {
		return entry.TakenByImport && entry.Topic == e.broadcast.Audience.Topic && entry.At.Equal(moment)
	})
}

// leftOut uses only the chat's standing at the launch, so nothing that the chat does later changes it.
func (e evidence) leftOut() i18n.Text {
	standing, topic := e.standing, e.broadcast.TopicName
	var since i18n.Text
	if standing.Since != nil {
		since = i18n.Time(*standing.Since)
	}
	switch standing.Cause {
	case audience.CauseStranger:
		return i18n.T("Left out: the chat was not subscribed at the launch, and the bot has no record of it.")
	case audience.CauseUnsubscribed:
		if standing.Since != nil && e.removedByImportAt(*standing.Since) {
			return i18n.T("Left out: an import removed the chat from “%s” on %s, before the launch.", topic, since)
		}
		return i18n.T("Left out: the chat unsubscribed from “%s” on %s, before the launch.", topic, since)
	case audience.CauseNotInSheet:
		return i18n.T("Left out: the broadcast went only to the chats of its sheet, and this one is %s.", standing.Clause)
	case audience.CauseBlocked:
		return i18n.T("Left out: the chat blocked the bot on %s, before the launch.", since)
	case audience.CauseUnreachable:
		return i18n.T("Left out: the chat became unreachable on %s, before the launch.", since)
	case audience.CauseLanguage:
		languages := i18n.List(i18n.Each(e.broadcast.Audience.Languages, i18n.Verbatim)...)
		if standing.Language == "" {
			return i18n.T("Left out: the chat's language at the launch was not known, and the broadcast went only to %s.", languages)
		}
		return i18n.T("Left out: the chat's language at the launch was %s, and the broadcast went only to %s.", standing.Language, languages)
	case audience.CauseSegment:
		return i18n.T("Left out by the segment: at the launch it was %s.", standing.Clause)
	default:
		return i18n.T("Left out: the chat was not subscribed to “%s” at the launch.", topic)
	}
}
