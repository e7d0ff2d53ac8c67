package alert

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
)

const (
	// faultGracePeriod is how long a fault that may pass by itself goes without an alert.
	faultGracePeriod = time.Minute
	// longWait is the shortest flood wait that is told.
	longWait = time.Minute
	// The breaker's pauses double from a second, so six probes are about a minute.
	longSilenceProbes = 6
)

// botCause is a cause about a bot. The episode is part of its name, so each new one gets an alert.
func botCause(trigger Trigger, botID int64, episode string, body i18n.Text) cause {
	return cause{name: fmt.Sprintf("%s:%d:%s", trigger, botID, episode), notice: notice{trigger: trigger, botID: botID, body: body}}
}

func reviewCauses(backlogs []outbox.ReviewBacklog) (causes []cause) {
	for _, b := range backlogs {
		c := cause{notice: notice{trigger: NeedsReview, botID: b.BotID, broadcastID: b.BroadcastID}}
		if b.BroadcastID == 0 {
			c.name = fmt.Sprint("review-direct:", b.BotID)
			c.body = i18n.T("Direct messages wait for a decision: %d so far.", b.Count)
		} else {
			c.name = fmt.Sprint("review:", b.BroadcastID)
			c.body = i18n.T("Deliveries of “%s” wait for a decision: %d so far.", b.BroadcastName, b.Count)
		}
		causes = append(causes, c)
	}
	return causes
}

func heldLaneCauses(lanes []lane.Trouble) (causes []cause) {
	for _, l := range lanes {
		if l.Hold != "" {
			why := outbox.Reason(l.Hold).Explain()
			causes = append(causes, botCause(LaneHeld, l.BotID, strconv.Itoa(l.TokenRevision), i18n.T("%s Nothing goes out. %s", why.What, why.Next)))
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
				i18n.T("Telegram asked the bot to wait %s. Sending goes on by itself after that.", wait)))
		}
		if l.Probes >= longSilenceProbes {
			causes = append(causes, botCause(LongWait, l.BotID, "breaker",
				i18n.T("Telegram stopped answering for about a minute or more. Sending goes on by itself once it answers.")))
		}
	}
	return causes
}

// intakeCauses keeps a hold that needs a choice apart from a fault, so that each is told.
func (s *Store) intakeCauses(troubles []bot.Trouble) (causes []cause) {
	for _, t := range troubles {
		if t.Hold != nil && t.Hold.Cause.NeedsChoice() {
			causes = append(causes, botCause(IntakeFailing, t.BotID, string(t.Hold.Cause),
				i18n.T("%s Broadcasts wait until an admin chooses to go on.", t.Hold.Reason)))
		}
		if !s.worthTelling(t) {
			continue
		}
		body := t.Fault.Kind.Explain()
		if t.Hold != nil && !t.Hold.Cause.NeedsChoice() {
			body = i18n.T("%s Broadcasts wait until that is mended, or an admin chooses to go on.", body)
		}
		causes = append(causes, botCause(IntakeFailing, t.BotID, "", body))
	}
	return causes
}

func (s *Store) worthTelling(t bot.Trouble) bool {
	switch {
	case t.Fault == nil:
		return false
	case t.Fault.Kind == bot.FaultNoListener && time.Since(s.startedAt) < faultGracePeriod:
		// After any downtime there is a moment before the listener starts.
		return false
	case t.Fault.Kind.MayPass(), t.Fault.Kind == bot.FaultTokenRefused: // LaneHeld tells of the token at once.
		return t.FaultAge >= faultGracePeriod
	}
	return true
}
