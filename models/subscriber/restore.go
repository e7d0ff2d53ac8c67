package subscriber

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
)

// Restore makes an unreachable chat reachable, for the broadcasts launched from
// now on. It needs EditSubscribers, and leaves the subscriptions alone. Doing it
// twice is harmless; a chat that blocked the bot is CodeConflict.
func (s *Store) Restore(ctx context.Context, actor account.Actor, botID, chatID int64) (subscriber Subscriber, err error) {
	if err := actor.RequireOnBot(account.EditSubscribers, botID); err != nil {
		return subscriber, err
	}
	return s.changeChat(ctx, botID, func(tx *gorm.DB) (int64, error) {
		chat, found, err := lockRow(tx, botID, chatID)
		switch {
		case err != nil:
			return 0, err
		case !found:
			return 0, errNoSubscriber
		case chat.Reach == Blocked:
			return 0, models.Conflict("This chat has blocked or removed the bot, and only it can undo that.")
		case chat.Reach == Unreachable:
			return chatID, chat.restore(tx, actor)
		}
		return chatID, nil
	})
}

// restore records no choice, so a block that is dated earlier and read later still counts.
func (r row) restore(tx *gorm.DB, actor account.Actor) error {
	err := tx.Exec(`
		WITH restored AS (UPDATE subscribers SET reach = 'ok', restored_at = clock_timestamp() WHERE id = ? RETURNING id, restored_at)
		INSERT INTO subscriber_events (subscriber_id, at, kind, source, note) SELECT id, restored_at, ?, ?, ? FROM restored`,
		r.ID, HistoryRestored, SourceSupport, fmt.Sprintf(actorNote, actor.Name)).Error
	if err != nil {
		return fmt.Errorf("restore a subscriber: %w", err)
	}
	return account.Audit(tx, actor, account.Deed{Action: "subscriber.restore", Summary: i18n.T("Restored an unreachable chat"), BotID: r.BotID, ChatID: r.ChatID})
}
