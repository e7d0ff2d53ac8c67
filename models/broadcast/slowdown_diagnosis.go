package broadcast

import (
	"time"

	"example.com/sluice/models/internal/times"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
)

const (
	// lately is about how long the lane's usage takes to follow a change.
	lately = 4 * time.Second
	// stallAfter is longer than a lost signal can delay a claim.
	stallAfter = 8 * time.Second
	// A loss below noticeableLoss of the full pace is not worth naming.
	noticeableLoss = 0.12
	// A pace is used up once usedUp of it is used, and chats are the limit once mostlyResting of them rest.
	usedUp        = 0.75
	mostlyResting = 0.6
)

// symptoms are what can be seen of a broadcast that is under way, and whose bot's gate is open.
// Each cause needs evidence of its own: where there is none, no cause is named.
type symptoms struct {
	broadcast Broadcast
	flow      lane.Flow
	front     outbox.Front
	drag      lane.Drag
	// share is the part of the bot's latest copies that were this broadcast's.
	share float64
}

func (s symptoms) diagnose() *Slowdown {
	switch {
	case s.front.Due == 0:
		return s.whyNoneIsDue()
	case !s.flow.Intake.Current(s.flow.Now, time.Time{}, *s.broadcast.LaunchedAt):
		return slowedBy(SlowUpdatesLate)
	}
	paid := s.broadcast.Paid && s.flow.Paid
	full, allowed := lane.FullPace(s.flow.Rate, s.flow.ReservedRate, paid), s.flow.Gate.PaceOf(paid)
	usage := s.flow.Usage
	own, others := s.copies(paid)
	if topSpeed := float64(s.broadcast.TopSpeed); topSpeed > 0 && topSpeed < allowed {
		if own >= usedUp*topSpeed || s.front.NextSlot.After(s.flow.Now.Add(lately/2)) {
			return slowedByTopSpeed(s.broadcast.TopSpeed)
		}
	}

	// An unpaid copy of a paid bot needs a permit of both paces.
	unused := min(allowed-own-others-usage.Messages-usage.Amendments, s.flow.Gate.Pace-usage.Total())
	whyUnused := s.whyPaceIsUnused(allowed < full, allowed)
	if unused > (1-usedUp)*allowed {
		// What others take cannot be the cause while there is pace to spare.
		return whyUnused
	}

	// The full pace is split among these and the broadcast itself. The largest part is the main cause.
	main, largest := (*Slowdown)(nil), noticeableLoss*full
	consider := func(loss float64, slowdown *Slowdown) {
		if loss > largest && slowdown != nil {
			main, largest = slowdown, loss
		}
	}
	consider(full-allowed, slowedByLearnedLimit(allowed))
	consider(usage.Messages, slowedBy(SlowMessages))
	consider(usage.Amendments, slowedBy(SlowAmendments))
	consider(allowed-unused-own-usage.Messages-usage.Amendments, slowedBy(SlowOtherBroadcasts))
	consider(unused, whyUnused)
	return main
}

// copies returns the messages a second of this broadcast, and of the others that draw on the same pace.
func (s symptoms) copies(paid bool) (own, others float64) {
	usage := s.flow.Usage
	own = s.share * (usage.Copies + usage.PaidCopies)
	if paid {
		return own, usage.Copies + usage.PaidCopies - own
	}
	own = min(own, usage.Copies)
	return own, usage.Copies - own
}

func (s symptoms) whyNoneIsDue() *Slowdown {
	switch {
	case s.front.Waiting == 0 && s.broadcast.Status == outbox.BroadcastPreparing:
		return slowedBy(SlowPreparing)
	case s.front.Waiting == 0 && s.broadcast.Counts.Sending > 0 && s.flow.Now.Sub(s.flow.UnusedSince) > lately:
		return slowedBy(SlowAwaitingAnswers)
	case s.front.Reason == outbox.ReasonQuietHours:
		return slowedBy(SlowQuietHours)
	case s.front.Status == outbox.Retry:
		return slowedBy(SlowRetries)
	case s.front.AtLocalTime:
		return slowedBy(SlowLocalTime)
	}
	return nil
}

var dragCauses = map[lane.Drag]SlowCause{
	lane.DragTelegram: SlowTelegram, lane.DragDatabase: SlowDatabase, lane.DragClaimsFail: SlowClaimsFailing,
	lane.DragToken: SlowTokenUnreadable, lane.DragSweep: SlowSettingAside,
}

func (s symptoms) whyPaceIsUnused(learned bool, allowed float64) *Slowdown {
	now := s.flow.Now
	// Just after a start the usage is still catching up, and the pace only seems unused.
	readySince := times.Later(s.front.StartedAt, s.front.DueAt)
	idle := now.Sub(times.Later(times.Later(readySince, s.flow.UnusedSince), s.front.NextSlot))
	justWaited := now.Sub(s.flow.WaitEndedAt) < lately
	cause, dragged := dragCauses[s.drag]
	if slowedBy(cause).stalled() && now.Sub(s.flow.UnusedSince) < lately/2 {
		// One server's failure is not the cause while another sends.
		dragged = false
	}
	switch {
	case !justWaited && now.Sub(readySince) > lately && float64(s.front.Resting) >= mostlyResting*float64(s.front.Due):
		return slowedBy(SlowChatLimit)
	case dragged:
		return slowedBy(cause)
	case justWaited && learned:
		return slowedByLearnedLimit(allowed)
	case justWaited:
		return slowedBy(SlowFloodWait)
	case idle > lately && s.broadcast.Counts.Sending > 0:
		// A canary's last places and a file's first upload hold the rest back.
		return slowedBy(SlowAwaitingAnswers)
	case idle > stallAfter:
		return slowedBy(SlowNoSender)
	}
	return nil
}
