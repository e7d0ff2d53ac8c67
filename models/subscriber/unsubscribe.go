package subscriber

import (
	"context"
	"fmt"
	"slices"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
)

// Unsubscribed is a chat after its opt-out.
type Unsubscribed struct {
	Subscriber
	// From are the bots that the opt-out covers.
	From []BotName `json:"unsubscribed_from"`
	// OtherBots still have the chat in a topic.
	OtherBots []Presence `json:"other_bots"`
}

// Unsubscribe takes a chat out of one of a bot's topics at its request or, given
// none, out of all; and out of every topic of the other bots that are named. No
// bot need know the chat yet: the opt-out binds a later import.
func (s *Store) Unsubscribe(ctx context.Context, actor account.Actor, botID, chatID int64, topicKey string, otherBotIDs ...int64) (result Unsubscribed, err error) {
	if err := bot.RequireAccess(s.db.With(ctx), actor, account.UnsubscribeChats, botID); err != nil {
		return result, err
	}
	result.Subscriber, err = s.changeChat(ctx, botID, func(tx *gorm.DB) (presentID int64, err error) {
		bots, err := botsInScope(tx, actor, botID, EveryBot)
		if err != nil {
			return 0, err
		}
		known := idsOf(bots)
		for _, id := range otherBotIDs {
			if !slices.Contains(known, id) {
				return 0, models.Invalid("other_bot_ids", "There is no bot %d that this request can cover.", id)
			}
		}
		for _, b := range bots {
			switch {
			case b.ID == botID:
				presentID, err = s.optOut(tx, actor, b, chatID, topicKey)
			case slices.Contains(otherBotIDs, b.ID):
				_, err = s.optOut(tx, actor, b, chatID, "")
			default:
				continue
			}
			if err != nil {
				return 0, err
			}
			result.From = append(result.From, b)
		}
		w, err := whereabouts(tx, actor, botID, chatID)
		result.OtherBots = w.Subscribed()
		return presentID, err
	})
	return result, err
}

// optOut returns the chat's present id.
func (s *Store) optOut(tx *gorm.DB, actor account.Actor, b BotName, chatID int64, topicKey string) (int64, error) {
	deed := account.Deed{Action: "subscriber.unsubscribe", Summary: i18n.T("Unsubscribed a chat from every topic of %s", b.Handle()), BotID: b.ID}
	err := s.Edit(tx, b.ID, chatID, Origin{Source: SourceSupport, Note: fmt.Sprintf(actorNote, actor.Name)}, func(e *Editor) (err error) {
		chatID = e.row.ChatID
		if e.at.After, err = lastUpdateID(tx, b.ID); err != nil {
			return err
		}
		topicID, had := EveryTopic, e.joinedTopics()
		if topicKey != "" {
			topic, err := ChosenTopic(tx, b.ID, "topic", topicKey)
			if err != nil {
				return err
			}
			topicID, deed.Summary = topic.ID, i18n.T("Unsubscribed a chat from %q of %s", topic.Key, b.Handle())
		}
		e.leaveTopicOrAll(topicID)
		// A program passes on the person's own choice. Only someone in the console can pick the wrong chat.
		if actor.Via == account.ViaConsole {
			e.allowUndo(had)
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	deed.ChatID = chatID
	return chatID, AuditChat(tx, actor, deed)
}
