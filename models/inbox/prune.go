package inbox

import (
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// Prune removes up to limit messages from before cutoff, and the conversations that are left without any.
func Prune(tx *gorm.DB, cutoff time.Time, limit int64) (int64, error) {
	// Conversations are locked first, as everywhere. One that is in use is left for the next pass.
	var old []struct{ ID, ConversationID int64 }
	err := tx.Raw(`
		SELECT m.id, c.id AS conversation_id FROM inbox_messages m JOIN conversations c USING (bot_id, chat_id)
		WHERE m.at < ? ORDER BY m.at LIMIT ? FOR UPDATE OF c SKIP LOCKED`, cutoff, limit).Scan(&old).Error
	if err != nil {
		return 0, fmt.Errorf("find old messages of the inbox: %w", err)
	}
	var messageIDs, conversationIDs []int64
	for _, m := range old {
		messageIDs, conversationIDs = append(messageIDs, m.ID), append(conversationIDs, m.ConversationID)
	}
	if err := models.ExecLater(tx, "delete old messages of the inbox", `DELETE FROM inbox_messages WHERE id = ANY (?)`, models.Array(messageIDs)); err != nil {
		return 0, err
	}
	return int64(len(old)), models.ExecLater(tx, "delete empty conversations", `
		DELETE FROM conversations c
		WHERE id = ANY (?) AND (SELECT true FROM inbox_messages WHERE bot_id = c.bot_id AND chat_id = c.chat_id LIMIT 1) IS NULL`, models.Array(conversationIDs))
}
