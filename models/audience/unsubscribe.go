package audience

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models/account"
)

// Unsubscribe takes a chat out of one topic at its request or, given none, out
// of all. The bot need not know the chat yet: the opt-out binds a later import.
func (s *Store) Unsubscribe(ctx context.Context, actor account.Actor, botID, chatID int64, topicKey string) (subscriber Subscriber, err error) {
	if err := s.admit(ctx, actor, account.Support, botID); err != nil {
		return subscriber, err
	}
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		event := account.Event{Action: "subscriber.unsubscribe", Summary: "Unsubscribed a chat from every topic", BotID: botID}
		err := s.Edit(tx, botID, chatID, Origin{Source: SourceSupport, Note: "By " + actor.Name + "."}, func(e *Editor) error {
			chatID = e.row.ChatID
			if topicKey == "" {
				e.LeaveAll()
				return nil
			}
			topic, err := chosenTopic(tx, botID, "topic", topicKey)
			if err == nil {
				e.Leave(topic.ID)
				event.Summary = fmt.Sprintf("Unsubscribed a chat from %q", topic.Key)
			}
			return err
		})
		if err != nil {
			return err
		}
		subscriber, err = auditChange(tx, actor, chatID, event)
		return err
	})
	return subscriber, err
}
