package audience

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
)

// Return is a request to give a chat back a topic that it had.
type Return struct {
	Topic string `json:"topic"`
	// Consent says how the person asked for it, or why the opt-out was a mistake.
	Consent string `json:"consent"`
}

// ConsentFacts are what a Return depends on. Whoever has written to the bot since may have said stop.
func (d Dossier) ConsentFacts() models.Facts {
	var latest, wrote time.Time
	if len(d.History) > 0 {
		latest = d.History[0].At
	}
	if d.Subscriber.WroteAt != nil {
		wrote = *d.Subscriber.WroteAt
	}
	return models.Facts{models.LongFact("the chat's history", fmt.Sprint(latest.UnixMicro(), wrote.UnixMicro()))}
}

// FormerTopics are the keys of the topics that the chat had, and has no more.
func (d Dossier) FormerTopics() (keys []string) {
	for _, event := range d.History {
		if event.Kind == EventSubscribed && !slices.Contains(d.Subscriber.Topics, event.Topic) && !slices.Contains(keys, event.Topic) {
			keys = append(keys, event.Topic)
		}
	}
	return keys
}

// Resubscribe gives a chat back a topic that it had, as a consent given now: for
// an opt-out that was recorded by mistake, or a person who asks to come back.
// It needs an operator, and undoes no block. Doing it twice is harmless.
func (s *Store) Resubscribe(ctx context.Context, actor account.Actor, botID, chatID int64, request Return) (subscriber Subscriber, err error) {
	if err := s.admit(ctx, actor, account.Operator, botID); err != nil {
		return subscriber, err
	}
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		topic, err := chosenTopic(tx, botID, "topic", request.Topic)
		if err != nil {
			return err
		}
		consent, unexplained := requiredConsent(request.Consent)
		err = s.Edit(tx, botID, chatID, Origin{Source: SourceSupport, Note: "By " + actor.Name + ": " + consent}, func(e *Editor) (err error) {
			chatID = e.row.ChatID
			if subscriber, err = FindSubscriber(tx, botID, chatID); err != nil {
				return err
			}
			now, err := dossierOf(tx, subscriber)
			if err != nil {
				return err
			}
			if err := cmp.Or(actor.Seen.Require(now.ConsentFacts()), unexplained); err != nil || e.Subscribed(topic.ID) {
				return err
			}
			if !slices.Contains(now.FormerTopics(), topic.Key) {
				return models.Conflict("This chat never had the topic %q, so there is nothing to give back.", topic.Key)
			}
			e.Join(topic.ID)
			return nil
		})
		if err != nil {
			return err
		}
		summary := fmt.Sprintf("Subscribed a chat to %q again", topic.Key)
		subscriber, err = auditChange(tx, actor, chatID, account.Event{Action: "subscriber.resubscribe", Summary: summary, BotID: botID})
		return err
	})
	return subscriber, err
}
