package broadcast

import (
	"context"
	"math"
	"slices"

	"gorm.io/gorm"

	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
)

// SlowCause is why a broadcast that is under way sends less than its bot's rate, or nothing.
type SlowCause string

// The causes that the bot's gate shows too.
const (
	SlowStandby         SlowCause = "standby"
	SlowBotHeld         SlowCause = "bot_held"
	SlowOptOutsUnheard  SlowCause = "opt_outs_unheard"
	SlowFloodWait       SlowCause = "flood_wait"
	SlowTelegramFailing SlowCause = "telegram_failing"
)

// The causes of having no copy to send.
const (
	SlowQuietHours      SlowCause = "quiet_hours"
	SlowLocalTime       SlowCause = "local_time"
	SlowRetries         SlowCause = "retries"
	SlowPreparing       SlowCause = "preparing"
	SlowAwaitingAnswers SlowCause = "awaiting_answers"
)

// The causes of having less of a pace that is used up.
const (
	SlowTopSpeed        SlowCause = "top_speed"
	SlowLearnedLimit    SlowCause = "learned_limit"
	SlowMessages        SlowCause = "messages"
	SlowAmendments      SlowCause = "amendments"
	SlowOtherBroadcasts SlowCause = "other_broadcasts"
)

// The causes of leaving the pace unused.
const (
	SlowUpdatesLate     SlowCause = "updates_late"
	SlowChatLimit       SlowCause = "chat_limit"
	SlowTelegram        SlowCause = "telegram_slow"
	SlowDatabase        SlowCause = "database_slow"
	SlowClaimsFailing   SlowCause = "claims_failing"
	SlowTokenUnreadable SlowCause = "token_unreadable"
	SlowSettingAside    SlowCause = "setting_aside"
	SlowNoSender        SlowCause = "no_sender"
)

// slowReasons words the causes that need no figure, and that the gate does not word.
var slowReasons = map[SlowCause]i18n.Text{
	SlowStandby:         i18n.T("Nothing goes out until the installation is live."),
	SlowFloodWait:       i18n.T("Telegram asked the bot to slow down a moment ago."),
	SlowQuietHours:      i18n.T("The next copies wait for quiet hours to end."),
	SlowLocalTime:       i18n.T("The next copies wait for their recipients' local time."),
	SlowRetries:         i18n.T("The next copies failed, and wait to be tried again."),
	SlowPreparing:       i18n.T("The next copies are still being queued."),
	SlowAwaitingAnswers: i18n.T("Sluice is waiting for the results of copies that are on their way."),
	SlowMessages:        i18n.T("Replies and other single messages are taking part of the bot's pace."),
	SlowAmendments:      i18n.T("A correction or a recall is taking part of the bot's pace."),
	SlowOtherBroadcasts: i18n.T("It shares the bot's pace with other broadcasts."),
	SlowUpdatesLate:     i18n.T("Copies wait until Sluice has heard the bot's latest updates, so that it misses no opt-out."),
	SlowChatLimit:       i18n.T("Its chats are getting other messages from this bot. Telegram allows one a second in a chat, and twenty a minute in a group."),
	SlowTelegram:        i18n.T("Telegram is slow to answer, and Sluice already has as many calls open as it allows itself. Telegram may be throttling the bot, or the network may be slow."),
	SlowDatabase:        i18n.T("The database is slow to hand out copies and to record results. It may be far away or overloaded."),
	SlowClaimsFailing:   i18n.T("Sluice cannot take this bot's messages from the database. It keeps trying, and the server's log says what fails."),
	SlowTokenUnreadable: i18n.T("A server cannot read the bot's token. Its log says why; an admin should check SLUICE_SECRET_KEY, or replace the token."),
	SlowSettingAside:    i18n.T("Sluice is setting aside many copies that cannot go now, such as those in quiet hours."),
	SlowNoSender:        i18n.T("Copies are due, but no server is taking them. An admin should check the servers' logs, and that they can write to the database."),
}

// Slowdown is the main cause of a broadcast's going slowly, or not at all.
type Slowdown struct {
	Cause  SlowCause `json:"cause"`
	Reason i18n.Text `json:"reason"`
	// AtGate says that the bot's gate gives the same reason.
	AtGate bool `json:"-"`
}

func slowedBy(cause SlowCause) *Slowdown { return &Slowdown{Cause: cause, Reason: slowReasons[cause]} }

func slowedByTopSpeed(topSpeed int) *Slowdown {
	return &Slowdown{Cause: SlowTopSpeed, Reason: i18n.T("Its top speed is set to %d a second.", i18n.Count(int64(topSpeed)))}
}

func slowedByLearnedLimit(pace float64) *Slowdown {
	reason := i18n.T("Telegram's flood waits have shown a limit below the bot's rate. Sluice keeps to about %d a second, and tries faster from time to time.",
		i18n.Count(int64(math.Round(pace))))
	return &Slowdown{Cause: SlowLearnedLimit, Reason: reason}
}

// stallingCauses have no end that anybody can foresee.
var stallingCauses = []SlowCause{
	SlowStandby, SlowBotHeld, SlowOptOutsUnheard, SlowTelegramFailing, SlowClaimsFailing, SlowTokenUnreadable, SlowNoSender,
}

func (s *Slowdown) stalled() bool { return s != nil && slices.Contains(stallingCauses, s.Cause) }

// Watch is Get with the broadcast's Slowdown.
func (s *Store) Watch(ctx context.Context, actor account.Actor, id int64) (Broadcast, error) {
	b, err := s.Get(ctx, actor, id)
	if err != nil || !b.Status.Sending() {
		return b, err
	}
	b.Slowdown, err = b.slowdown(s.db.With(ctx))
	return b, err
}

func (b Broadcast) slowdown(tx *gorm.DB) (*Slowdown, error) {
	flow, err := lane.FlowOf(tx, b.BotID)
	if err != nil {
		return nil, err
	}
	if stopped := stoppedAtGate(flow.Gate); stopped != nil {
		return stopped, nil
	}
	seen := symptoms{broadcast: b, flow: flow}
	if seen.front, err = outbox.FrontOf(tx, b.BotID, b.ID); err != nil {
		return nil, err
	}
	if seen.share, err = outbox.ShareOfCopies(tx, b.BotID, b.ID, flow.Now.Add(-lately)); err != nil {
		return nil, err
	}
	if seen.drag, err = lane.DragOn(tx, b.BotID); err != nil {
		return nil, err
	}
	return seen.diagnose(), nil
}

func stoppedAtGate(gate lane.Gate) *Slowdown {
	stopped := &Slowdown{Reason: gate.Reason, AtGate: true}
	switch {
	case gate.Standby:
		stopped.Cause, stopped.Reason = SlowStandby, slowReasons[SlowStandby]
	case gate.State == lane.GateHeld || gate.State == lane.GateDisconnected:
		stopped.Cause = SlowBotHeld
	case gate.CopiesWait != nil:
		stopped.Cause, stopped.Reason = SlowOptOutsUnheard, gate.CopiesWait.Reason
	case !gate.FloodUntil.IsZero():
		stopped.Cause = SlowFloodWait
	case gate.State == lane.GateWaiting:
		stopped.Cause = SlowTelegramFailing
	default:
		return nil
	}
	return stopped
}
