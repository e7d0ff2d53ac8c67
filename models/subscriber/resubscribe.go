package subscriber

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
)

// Resubscription is a request to undo an unsubscribe that support made by mistake.
type Resubscription struct {
	Topic string `json:"topic"`
	// Consent says why it was a mistake.
	Consent string `json:"consent"`
}

var errNotUndoable = models.Conflict("Only an unsubscribe that was made in the console can be undone, and only until the person asks to leave in any other way. They can subscribe again themselves.")

// ConsentFacts are what a Resubscription depends on.
func (r Record) ConsentFacts() models.Facts {
	var latest time.Time
	if len(r.History) > 0 {
		latest = r.History[0].At
	}
	return models.Facts{models.LongFact(i18n.T("the chat's history"), fmt.Sprint(latest.UnixMicro()))}
}

// undoableTopics returns the keys of the topics that Resubscribe can give back.
func undoableTopics(tx *gorm.DB, subscriber Subscriber) (keys []string, err error) {
	// A chat that the bot does not know has no row, and so no choices.
	chat, _, err := models.ReadOne[row](tx.Table("subscribers").Select("choices").Where("id = ?", subscriber.ID))
	if err != nil {
		return nil, fmt.Errorf("read the choices of a chat: %w", err)
	}
	topics, err := bot.Topics(tx, subscriber.BotID)
	for _, topic := range topics {
		if chat.Choices.undoable(topic.ID) {
			keys = append(keys, topic.Key)
		}
	}
	return keys, err
}

// allowUndo marks those of the topics that support has just ended.
func (e *Editor) allowUndo(had []int64) {
	for _, topicID := range had {
		if !e.Subscribed(topicID) {
			e.row.Choices[subjectTopic(topicID).undoable()] = e.at
		}
	}
}

// undo dates the return right after the mistake, and not now: a /stop that is still on its way must outrank it.
func (e *Editor) undo(topicID int64) error {
	if !e.row.Choices.undoable(topicID) {
		return errNotUndoable
	}
	mistake, _ := e.row.Choices.optOut(topicID)
	e.at = stampAt(mistake.time().Add(time.Microsecond))
	e.Join(topicID)
	return nil
}

// Resubscribe undoes an unsubscribe that was made in the console. Any other
// opt-out is the person's own choice, and CodeConflict. It needs EditSubscribers, and
// undoes no block. Doing it twice is harmless.
func (s *Store) Resubscribe(ctx context.Context, actor account.Actor, botID, chatID int64, request Resubscription) (subscriber Subscriber, err error) {
	if err := bot.RequireAccess(s.db.With(ctx), actor, account.EditSubscribers, botID); err != nil {
		return subscriber, err
	}
	return s.changeChat(ctx, botID, func(tx *gorm.DB) (int64, error) {
		topic, err := ChosenTopic(tx, botID, "topic", request.Topic)
		if err != nil {
			return 0, err
		}
		consent, consentErr := RequiredConsent(request.Consent)
		err = s.Edit(tx, botID, chatID, Origin{Source: SourceSupport, Note: fmt.Sprintf(actorReasonNote, actor.Name, consent)}, func(e *Editor) (err error) {
			chatID = e.row.ChatID
			if subscriber, err = Find(tx, botID, chatID); err != nil {
				return err
			}
			now, err := recordOf(tx, subscriber)
			if err != nil {
				return err
			}
			if err := cmp.Or(actor.Seen.Require(now.ConsentFacts()), consentErr); err != nil || e.Subscribed(topic.ID) {
				return err
			}
			return e.undo(topic.ID)
		})
		if err != nil {
			return 0, err
		}
		summary := i18n.T("Undid the unsubscribe of a chat from %q", topic.Key)
		return chatID, AuditChat(tx, actor, account.Deed{Action: "subscriber.resubscribe", Summary: summary, BotID: botID, ChatID: chatID})
	})
}
