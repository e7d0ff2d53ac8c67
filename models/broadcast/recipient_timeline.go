package broadcast

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

// historyAroundLaunch is how many of a chat's events a timeline keeps on each side of the launch.
const historyAroundLaunch = 20

// MomentKind is what a line of a timeline is about.
type MomentKind string

// The kinds of moment.
const (
	MomentChat    MomentKind = "chat"
	MomentLaunch  MomentKind = "launch"
	MomentTrouble MomentKind = "trouble"
	MomentSuccess MomentKind = "success"
)

// Moment is one line of a recipient's timeline.
type Moment struct {
	At   time.Time  `json:"at"`
	Kind MomentKind `json:"kind"`
	What string     `json:"what"`
	// Detail is a note, or Telegram's own words.
	Detail string `json:"detail"`
}

func (e evidence) timeline(tx *gorm.DB) ([]Moment, error) {
	moments := e.chatMoments()
	if at := e.broadcast.LaunchedAt; at != nil {
		moments = append(moments, Moment{At: *at, Kind: MomentLaunch, What: "The broadcast was launched", Detail: "Its audience is taken as of this moment."})
	}
	if e.copy != nil {
		deliveries := append([]outbox.Delivery{*e.copy}, e.amendments...)
		attempts, err := outbox.AttemptsOf(tx, deliveries)
		if err != nil {
			return nil, err
		}
		for _, delivery := range deliveries {
			moments = append(moments, deliveryMoments(delivery, attempts[delivery.ID])...)
		}
	}
	slices.SortStableFunc(moments, func(a, b Moment) int { return a.At.Compare(b.At) })
	return moments, nil
}

// chatMoments is the chat's history near the launch, without that of other topics.
func (e evidence) chatMoments() []Moment {
	moments, beforeLaunch := []Moment{}, 0
	for _, event := range slices.Backward(e.history) {
		if event.Topic != "" && event.Topic != e.broadcast.Audience.Topic {
			continue
		}
		moment := Moment{At: event.At, Kind: MomentChat, What: event.Summary().String(), Detail: event.Detail().String()}
		if event.Kind == subscriber.HistoryBlocked || event.Kind == subscriber.HistoryUnreachable {
			moment.Kind = MomentTrouble
		}
		if event.Source == subscriber.SourceDelivery {
			moment.Detail = cmp.Or(outbox.Reason(event.Note).Explain().What.String(), event.Note)
		}
		if moments = append(moments, moment); e.broadcast.LaunchedAt == nil || event.At.Before(*e.broadcast.LaunchedAt) {
			beforeLaunch++
		}
	}
	return moments[max(beforeLaunch-historyAroundLaunch, 0):min(beforeLaunch+historyAroundLaunch, len(moments))]
}

var deeds = map[outbox.Kind]string{outbox.KindCopy: "send", outbox.KindEdit: "edit", outbox.KindDelete: "delete"}

func deliveryMoments(delivery outbox.Delivery, attempts []outbox.Attempt) []Moment {
	var moments []Moment
	for _, attempt := range attempts {
		moments = append(moments, Moment{
			At: attempt.ClaimedAt, Kind: MomentTrouble, Detail: attempt.Description,
			What: fmt.Sprintf("Tried to %s it: %s", deeds[delivery.Kind], midSentence(attempt.Reason.Explain().What.String())),
		})
	}
	explanation := delivery.Reason.ExplainFor(delivery.Kind)
	if delivery.HidesDoubt() {
		explanation = explanation.InDoubt(1)
	}
	end := Moment{At: delivery.ChangedAt, Kind: MomentTrouble, Detail: explanation.Did.String()}
	if delivery.Status == outbox.Sent {
		end.Kind = MomentSuccess
	}
	switch status := delivery.Status; {
	case status == outbox.Pending, status == outbox.Retry, status == outbox.Sending, delivery.Reason == outbox.ReasonSuperseded:
		return moments
	case delivery.Kind != outbox.KindCopy:
		end.What, end.Detail = amendmentOutcome(delivery), explanation.What.String()
	case status == outbox.Sent && delivery.Reason == "":
		end.What = fmt.Sprintf("Sent version %d", delivery.Version)
		if delivery.MessageID != nil {
			end.Detail = fmt.Sprintf("Message id %d.", *delivery.MessageID)
		}
	case len(attempts) > 0 && attempts[len(attempts)-1].Reason == delivery.Reason:
		end.What = fmt.Sprintf("Recorded as %s", status)
	default:
		end.What = fmt.Sprintf("Recorded as %s: %s", status, midSentence(explanation.What.String()))
	}
	return append(moments, end)
}

// amendmentOutcome tells how an edit or a deletion ended.
func amendmentOutcome(amendment outbox.Delivery) string {
	switch done := amendment.Status == outbox.Sent; {
	case amendment.Reason == outbox.ReasonMessageGone:
		return "Found to be gone from the chat"
	case amendment.Kind == outbox.KindDelete && done:
		return "Deleted by a recall"
	case amendment.Kind == outbox.KindDelete:
		return "Left in the chat by a recall that did not delete it"
	case done:
		return fmt.Sprintf("Corrected to version %d", amendment.Version)
	}
	return fmt.Sprintf("Left unchanged by the correction to version %d", amendment.Version)
}
