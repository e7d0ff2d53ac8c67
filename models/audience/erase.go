package audience

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
)

// Erase removes all that Sluice knows of a chat, but for a digest of its id,
// which keeps imports from bringing it back. Its deliveries stay, under ids
// that name nobody, so that the counts of past broadcasts hold.
func (s *Store) Erase(ctx context.Context, actor account.Actor, botID, chatID int64) error {
	if err := actor.RequireOn(account.Operator, botID); err != nil {
		return err
	}
	return s.db.Tx(ctx, func(tx *gorm.DB) error {
		row, err := lockRecord(tx, botID, chatID)
		if err != nil {
			return err
		}
		if row.ID == 0 {
			return models.NotFound("subscriber")
		}
		var former []int64
		if err := tx.Raw(`SELECT old_chat_id FROM chat_moves WHERE bot_id = ? AND new_chat_id = ?`, botID, chatID).Scan(&former).Error; err != nil {
			return fmt.Errorf("erase a subscriber: %w", err)
		}
		chats := append([]int64{chatID}, former...)
		names := map[string]any{
			"bot": botID, "id": row.ID, "chats": models.Array(chats), "digests": models.Array(s.digests(chats)), "base": int64(erasedChatBase),
		}
		for _, statement := range erasure {
			if err := tx.Exec(statement, names).Error; err != nil {
				return fmt.Errorf("erase a subscriber: %w", err)
			}
		}
		return account.Audit(tx, actor, account.Event{Action: "subscriber.erase", Summary: "Erased a subscriber", BotID: botID})
	})
}

// A space follows each name, since GORM would take "::" as part of it.
var erasure = []string{
	`INSERT INTO erased_chats (bot_id, digest) SELECT @bot, unnest(@digests ::bytea[]) ON CONFLICT DO NOTHING`,
	`DELETE FROM subscriptions WHERE subscriber_id = @id AND topic_id = ANY(ARRAY(SELECT id FROM topics WHERE bot_id = @bot))`,
	`DELETE FROM subscriber_events WHERE subscriber_id = @id`,
	`DELETE FROM subscribers WHERE id = @id`,
	`DELETE FROM test_accounts WHERE bot_id = @bot AND chat_id = ANY(@chats ::bigint[])`,
	`DELETE FROM chat_moves WHERE bot_id = @bot AND old_chat_id = ANY(@chats ::bigint[])`,
	`DELETE FROM import_rejections WHERE import_id IN (SELECT id FROM imports WHERE bot_id = @bot) AND value = ANY(@chats ::bigint[]::text[])`,
	`UPDATE updates SET chat_id = 0, payload = NULL WHERE bot_id = @bot AND chat_id = ANY(@chats ::bigint[])`,
	`UPDATE audit_entries SET chat_id = NULL WHERE bot_id = @bot AND chat_id = ANY(@chats ::bigint[])`,
	// Copies and other deliveries have an index each. They are locked together, by id, as a settle does.
	`UPDATE deliveries SET chat_id = @base + id, message = CASE WHEN message IS NOT NULL THEN '{}'::jsonb END
	WHERE id = ANY(ARRAY(SELECT id FROM deliveries WHERE id = ANY(ARRAY(
		SELECT id FROM deliveries WHERE kind = 'copy' AND chat_id = ANY(@chats ::bigint[])
			AND broadcast_id = ANY(ARRAY(SELECT id FROM broadcasts WHERE bot_id = @bot))
		UNION ALL
		SELECT id FROM deliveries WHERE kind <> 'copy' AND bot_id = @bot AND chat_id = ANY(@chats ::bigint[])
	)) ORDER BY id FOR UPDATE))`,
}
