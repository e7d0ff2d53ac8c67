// Package livecheck holds what Sluice assumes of the Bot API against a real one. It writes
// to one chat, through the same client and classifier as a broadcast, and deletes what it sent.
package livecheck

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
	"example.com/sluice/sender/telegram"
)

// Lanes is the part of lane.Store that a check needs.
type Lanes interface {
	AwaitPermit(ctx context.Context, botID, chatID int64, messages int) (lane.Permit, error)
	StoreFloodWait(ctx context.Context, permit lane.Permit, wait time.Duration) error
}

// Check is a run against one chat.
type Check struct {
	Client *telegram.Client
	// Lanes keeps the check to the bot's pace and flood waits, beside any running server.
	Lanes         Lanes
	Credentials   bot.Credentials
	BotID, ChatID int64
	// Report hears each finding as it is made.
	Report func(Finding)
}

// Finding is one assumption, and how the answer differed from it. It holds no token and no chat id.
type Finding struct {
	Assumption string
	// Difference is empty if the assumption held.
	Difference string
}

// Run tries every assumption, and repeats no call. Its error says why it stopped early, or left messages behind.
func (c Check) Run(ctx context.Context) error {
	r := &run{Check: c}
	r.tryAll(ctx)
	stopped := r.stopped
	r.stopped = nil
	// An interrupt ends the trials, and not the tidying up.
	r.deleteAll(context.WithoutCancel(ctx))
	if len(r.sent) > 0 {
		return errors.Join(stopped, r.stopped, fmt.Errorf("messages left in the chat, for you to delete: %d", len(r.sent)))
	}
	return stopped
}

type run struct {
	Check
	// sent has the messages that are still in the chat.
	sent []int64
	// stopped is set by the first answer that says nothing about an assumption. No call follows it.
	stopped error
}

// expected is how Sluice's classifier should read an answer.
type expected struct {
	kind   outbox.OutcomeKind
	reason outbox.Reason
}

var accepted = expected{kind: outbox.Delivered}

func (e expected) String() string {
	return strings.TrimSuffix(string(e.kind)+"/"+string(e.reason), "/")
}

// try makes a call and reports on it. It returns the outcome only if the assumption held.
func (r *run) try(ctx context.Context, assumption string, call outbox.Call, want expected) (outbox.Outcome, bool) {
	outcome, answered := r.call(ctx, call)
	if !answered {
		return outbox.Outcome{}, false
	}
	finding := Finding{Assumption: assumption, Difference: r.difference(call, outcome, want)}
	r.Report(finding)
	return outcome, finding.Difference == ""
}

func (r *run) difference(call outbox.Call, outcome outbox.Outcome, want expected) string {
	switch got := (expected{outcome.Kind, outcome.Reason}); {
	case got != want:
		return fmt.Sprintf("The answer was %s. Sluice reads it as %s, and expected %s.", r.describe(outcome), got, want)
	case want != accepted || call.Kind.Amends():
		return ""
	case len(outcome.MessageIDs) != call.Message.Cost() || slices.Contains(outcome.MessageIDs, 0):
		return fmt.Sprintf("The answer did not give an id for each of its %d messages, which a correction or a recall needs.", call.Message.Cost())
	case len(outcome.RemoteFileIDs) < len(call.Files):
		return "The answer did not give a file_id for each file, so every copy would upload them again."
	}
	return ""
}

// call reports false if the run has stopped, or stops now.
func (r *run) call(ctx context.Context, call outbox.Call) (outbox.Outcome, bool) {
	if r.stopped != nil {
		return outbox.Outcome{}, false
	}
	permit, err := r.Lanes.AwaitPermit(ctx, r.BotID, r.ChatID, call.Message.Cost())
	if err != nil {
		r.stopped = err
		return outbox.Outcome{}, false
	}
	call.ChatID, call.Message.Silent = r.ChatID, true
	// A call that has begun is finished, or its message could not be deleted.
	ctx = context.WithoutCancel(ctx)
	outcome := r.Client.Deliver(ctx, r.Credentials, call)
	r.remember(call, outcome)

	answer := outcome.Answer(r.Credentials.Revision)
	switch wait, flooded := answer.FloodWait(); {
	case flooded:
		r.stopped = errors.Join(fmt.Errorf("Telegram asked the bot to wait: %s", r.describe(outcome)), r.Lanes.StoreFloodWait(ctx, permit, wait))
	case outcome.Kind == outbox.Unanswered, outcome.Kind == outbox.ServerFailed:
		r.stopped = fmt.Errorf("a call had no clear answer, so its message may be left in the chat. The answer was %s", r.describe(outcome))
	case answer.Kind == lane.NoAnswer, answer.Hold != "", slices.Contains(lostChat, outcome.Kind):
		r.stopped = fmt.Errorf("%s The answer was %s", outcome.Reason.Explain().What, r.describe(outcome))
	}
	return outcome, r.stopped == nil
}

var lostChat = []outbox.OutcomeKind{outbox.ChatBlocked, outbox.ChatUnreachable, outbox.ChatMoved}

// remember also notes a message that should have been refused, so that it is deleted too.
func (r *run) remember(call outbox.Call, outcome outbox.Outcome) {
	switch {
	case outcome.Kind != outbox.Delivered:
	case call.Kind == outbox.KindDelete:
		r.sent = slices.DeleteFunc(r.sent, func(id int64) bool { return id == call.MessageID })
	case !call.Kind.Amends():
		r.sent = append(r.sent, outcome.MessageIDs...)
	}
}

// deleteAll reports once: the first difference, or that there was none.
func (r *run) deleteAll(ctx context.Context) {
	if len(r.sent) == 0 {
		return
	}
	finding := Finding{Assumption: "Every form of message can be deleted"}
	for _, id := range slices.Clone(r.sent) {
		if id == 0 {
			continue
		}
		outcome, answered := r.call(ctx, deletion(id))
		if !answered {
			return
		}
		if finding.Difference == "" {
			finding.Difference = r.difference(deletion(id), outcome, accepted)
		}
	}
	r.Report(finding)
}

// describe quotes an answer without the chat's id. The client has taken the token out.
func (r *run) describe(outcome outbox.Outcome) string {
	if outcome.HTTPStatus == 0 {
		return "missing: " + outcome.Description
	}
	if outcome.Description == "" {
		return fmt.Sprintf("HTTP %d", outcome.HTTPStatus)
	}
	// Telegram also writes a group's id without its sign or its prefix.
	digits := strings.TrimPrefix(strings.TrimPrefix(strconv.FormatInt(r.ChatID, 10), "-100"), "-")
	return fmt.Sprintf("HTTP %d %q", outcome.HTTPStatus, strings.ReplaceAll(outcome.Description, digits, "CHAT"))
}
