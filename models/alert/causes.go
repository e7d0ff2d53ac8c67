package alert

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
)

const (
	// faultPatience is how long a fault that may pass by itself goes untold.
	faultPatience = time.Minute
	// longWait is the shortest flood wait that is told.
	longWait = time.Minute
	// The breaker's pauses double from a second, so six probes are about a minute.
	longSilenceProbes = 6
)

// botCause is a cause about a bot. Another episode is another cause, and so is told anew.
func botCause(trigger Trigger, botID int64, episode, body string) cause {
	return cause{name: fmt.Sprintf("%s:%d:%s", trigger, botID, episode), notice: notice{trigger: trigger, botID: botID, body: body}}
}

func reviewCauses(backlogs []outbox.ReviewBacklog) (causes []cause) {
	for _, b := range backlogs {
		c := cause{notice: notice{trigger: NeedsReview, botID: b.BotID, broadcastID: b.BroadcastID}}
		if b.BroadcastID == 0 {
			c.name = fmt.Sprint("review-direct:", b.BotID)
			c.body = fmt.Sprintf("Direct messages wait for a decision: %d so far.", b.Count)
		} else {
			c.name = fmt.Sprint("review:", b.BroadcastID)
			c.body = fmt.Sprintf("Deliveries of “%s” wait for a decision: %d so far.", b.BroadcastName, b.Count)
		}
		causes = append(causes, c)
	}
	return causes
}

func heldLaneCauses(lanes []lane.Trouble) (causes []cause) {
	for _, l := range lanes {
		if l.Hold != "" {
			why := outbox.Reason(l.Hold).Explain()
			causes = append(causes, botCause(LaneHeld, l.BotID, strconv.Itoa(l.TokenRevision), fmt.Sprintf("%s Nothing goes out. %s", why.What.String(), why.Next.String())))
		}
	}
	return causes
}

// longWaitCauses are worded in the past tense: through the bot itself, such an alert arrives late.
func longWaitCauses(lanes []lane.Trouble) (causes []cause) {
	for _, l := range lanes {
		if wait := l.WaitEndsAt.Sub(l.WaitStartedAt); wait >= longWait {
			started := fmt.Sprintf("%d.%06d", l.WaitStartedAt.Unix(), l.WaitStartedAt.Nanosecond()/int(time.Microsecond))
			wait = time.Duration(math.Ceil(wait.Seconds())) * time.Second
			causes = append(causes, botCause(LongWait, l.BotID, started,
				fmt.Sprintf("Telegram asked the bot to wait %s. Sending goes on by itself after that.", wait)))
		}
		if l.Probes >= longSilenceProbes {
			causes = append(causes, botCause(LongWait, l.BotID, "breaker",
				"Telegram stopped answering for about a minute or more. Sending goes on by itself once it answers."))
		}
	}
	return causes
}

// intakeCauses keeps a hold that needs a choice apart from a fault, so that each is told.
func (s *Store) intakeCauses(troubles []bot.Trouble) (causes []cause) {
	for _, t := range troubles {
		if t.Hold != nil && t.Hold.Cause.NeedsChoice() {
			causes = append(causes, botCause(IntakeFailing, t.BotID, string(t.Hold.Cause),
				fmt.Sprintf("%s Broadcasts wait until an admin chooses to go on.", t.Hold.Reason.String())))
		}
		if !s.worthTelling(t) {
			continue
		}
		body := t.Fault.Kind.Explain().String()
		if t.Hold != nil && !t.Hold.Cause.NeedsChoice() {
			body += " Broadcasts wait until that is mended, or an admin chooses to go on."
		}
		causes = append(causes, botCause(IntakeFailing, t.BotID, "", body))
	}
	return causes
}

func (s *Store) worthTelling(t bot.Trouble) bool {
	switch {
	case t.Fault == nil:
		return false
	case t.Fault.Kind == bot.FaultNoListener && time.Since(s.startedAt) < faultPatience:
		// After any downtime there is a moment before the listener starts.
		return false
	case t.Fault.Kind.MayPass(), t.Fault.Kind == bot.FaultTokenRefused: // LaneHeld tells of the token at once.
		return t.FaultAge >= faultPatience
	}
	return true
}
