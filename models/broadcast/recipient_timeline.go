package broadcast

import (
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models/activity"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

// historyAroundLaunch is how many of a chat's history entries a timeline keeps on each side of the launch.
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
	What i18n.Text  `json:"what"`
	// Detail is a note, or Telegram's own words.
	Detail i18n.Text `json:"detail"`
}

func (e evidence) timeline(tx *gorm.DB, answers []activity.Given) ([]Moment, error) {
	moments := append(e.chatMoments(), answerMoments(answers)...)
	if at := e.broadcast.LaunchedAt; at != nil {
		moments = append(moments, Moment{At: *at, Kind: MomentLaunch, What: i18n.T("The broadcast was launched"), Detail: i18n.T("Its audience is taken as of this moment.")})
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
	for _, entry := range slices.Backward(e.history) {
		if entry.Topic != "" && entry.Topic != e.broadcast.Audience.Topic {
			continue
		}
		moment := Moment{At: entry.At, Kind: MomentChat, What: entry.Summary(), Detail: entry.Detail()}
		if entry.Kind == subscriber.HistoryBlocked || entry.Kind == subscriber.HistoryUnreachable {
			moment.Kind = MomentTrouble
		}
		// An entry that a delivery made has the delivery's reason as its note.
		if what := outbox.Reason(entry.Note).Explain().What; entry.Source == subscriber.SourceDelivery && !what.IsZero() {
			moment.Detail = what
		}
		moments = append(moments, moment)
		if e.broadcast.LaunchedAt == nil || entry.At.Before(*e.broadcast.LaunchedAt) {
			beforeLaunch++
		}
	}
	return moments[max(beforeLaunch-historyAroundLaunch, 0):min(beforeLaunch+historyAroundLaunch, len(moments))]
}

// failedAttempt tells of a call that did not work.
func failedAttempt(kind outbox.Kind, attempt outbox.Attempt) i18n.Text {
	why := attempt.Reason.Explain().What
	switch kind {
	case outbox.KindEdit:
		return i18n.T("Tried to edit it: %s", why)
	case outbox.KindDelete:
		return i18n.T("Tried to delete it: %s", why)
	default:
		return i18n.T("Tried to send it: %s", why)
	}
}

func deliveryMoments(delivery outbox.Delivery, attempts []outbox.Attempt) []Moment {
	var moments []Moment
	for _, attempt := range attempts {
		moments = append(moments, Moment{
			At: attempt.ClaimedAt, Kind: MomentTrouble, What: failedAttempt(delivery.Kind, attempt), Detail: i18n.Verbatim(attempt.Description),
		})
	}
	explanation := delivery.Reason.ExplainFor(delivery.Kind)
	if delivery.HidesDoubt() {
		explanation = explanation.InDoubt(1)
	}
	end := Moment{At: delivery.ChangedAt, Kind: MomentTrouble, Detail: explanation.Did}
	if delivery.Status == outbox.Sent {
		end.Kind = MomentSuccess
	}
	switch status := delivery.Status; {
	case status == outbox.Pending, status == outbox.Retry, status == outbox.Sending, delivery.Reason == outbox.ReasonSuperseded:
		return moments
	case delivery.Kind != outbox.KindCopy:
		end.What, end.Detail = amendmentOutcome(delivery).heading, i18n.Sentences(explanation.What, delivery.AlbumRest())
	case status == outbox.Sent && delivery.Reason == "":
		end.What = i18n.T("Sent version %d", delivery.Version)
		if delivery.MessageID != nil {
			end.Detail = i18n.T("Message id %d.", *delivery.MessageID)
		}
	case len(attempts) > 0 && attempts[len(attempts)-1].Reason == delivery.Reason:
		end.What = i18n.T("Recorded as %s", status.Label())
	default:
		end.What = i18n.T("Recorded as %s: %s", status.Label(), explanation.What)
	}
	return append(moments, end)
}

// outcomeWords tell one outcome as a heading of the timeline, and as a sentence of the explanation.
type outcomeWords struct{ heading, sentence i18n.Text }

// amendmentOutcome tells how an edit or a deletion ended.
func amendmentOutcome(amendment outbox.Delivery) outcomeWords {
	switch done, version := amendment.Status == outbox.Sent, amendment.Version; {
	case amendment.Reason == outbox.ReasonMessageGone:
		return outcomeWords{i18n.T("Found to be gone from the chat"), i18n.T("It was later found to be gone from the chat.")}
	case amendment.Kind == outbox.KindDelete && done:
		return outcomeWords{i18n.T("Deleted by a recall"), i18n.T("It was later deleted by a recall.")}
	case !amendment.AlbumRest().IsZero():
		return outcomeWords{i18n.T("Deleted in part by a recall"), i18n.T("It was later deleted in part by a recall.")}
	case amendment.Kind == outbox.KindDelete:
		return outcomeWords{i18n.T("Left in the chat by a recall that did not delete it"), i18n.T("It was left in the chat by a recall that did not delete it.")}
	case done:
		return outcomeWords{i18n.T("Corrected to version %d", version), i18n.T("It was later corrected to version %d.", version)}
	default:
		return outcomeWords{i18n.T("Left unchanged by the correction to version %d", version), i18n.T("It was left unchanged by the correction to version %d.", version)}
	}
}
