package subscriber

import (
	"fmt"

	"gorm.io/gorm"
)

// moveAnswers hands a group's answers to its supergroup. Where both have answered a broadcast, the supergroup's answer stands.
func moveAnswers(tx *gorm.DB, botID, oldChatID, newChatID int64) error {
	err := tx.Exec(`
		WITH twice AS (
			SELECT broadcast_id FROM answers WHERE bot_id = @bot AND chat_id = @new
		), dropped AS (
			DELETE FROM answers WHERE bot_id = @bot AND chat_id = @old AND broadcast_id IN (TABLE twice)
		)
		UPDATE answers SET chat_id = @new WHERE bot_id = @bot AND chat_id = @old AND broadcast_id NOT IN (TABLE twice)`,
		map[string]any{"bot": botID, "old": oldChatID, "new": newChatID}).Error
	if err != nil {
		return fmt.Errorf("move a chat's answers: %w", err)
	}
	return nil
}
