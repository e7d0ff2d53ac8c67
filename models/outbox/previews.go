package outbox

import (
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
)

// EnqueuePreviews queues a version for each chat in each language, except where
// the same preview is still on its way. lines has, for each chat, the line
// of the sheet that fills its previews, or zero. The caller holds the broadcast's row.
func EnqueuePreviews(tx *gorm.DB, botID, broadcastID int64, version int, languages []string, chatIDs, lines []int64) error {
	if err := bot.RequireConnected(tx, botID); err != nil {
		return err
	}
	err := tx.Exec(`
		INSERT INTO deliveries (bot_id, broadcast_id, kind, version, language, chat_id, sheet_line)
		SELECT ?, ?, 'preview', ?, l.language, c.chat_id, NULLIF(c.line, 0)
		FROM unnest(?::text[]) WITH ORDINALITY AS l(language, place), unnest(?::bigint[], ?::bigint[]) AS c(chat_id, line)
		WHERE NOT EXISTS (
			SELECT FROM deliveries
			WHERE kind = 'preview' AND broadcast_id = ? AND version = ? AND language = l.language AND chat_id = c.chat_id
			  AND COALESCE(sheet_line, 0) = c.line AND status IN ('pending', 'sending', 'retry'))
		ORDER BY l.place`,
		botID, broadcastID, version, models.Array(languages), models.Array(chatIDs), models.Array(lines), broadcastID, version).Error
	if err != nil {
		return fmt.Errorf("queue previews of broadcast %d: %w", broadcastID, err)
	}
	return models.Notify(tx, models.LaneHasWork, botID)
}

// Previews returns the latest preview of a version for each chat and language.
func Previews(tx *gorm.DB, broadcastID int64, version int) ([]Delivery, error) {
	return readDeliveries(tx.Table("deliveries d").Select("DISTINCT ON (d.chat_id, d.language) "+deliveryColumns).
		Where("d.kind = 'preview' AND d.broadcast_id = ? AND d.version = ?", broadcastID, version).
		Order("d.chat_id, d.language, d.id DESC"))
}

// DropPreviews deletes every trace of a draft's previews. The caller holds the lane.
func DropPreviews(tx *gorm.DB, broadcastID int64) error {
	err := tx.Exec(`
		WITH dropped AS (DELETE FROM deliveries WHERE kind = 'preview' AND broadcast_id = ? RETURNING id),
		     uncounted AS (DELETE FROM delivery_counts WHERE broadcast_id = ?)
		DELETE FROM attempts WHERE delivery_id IN (SELECT id FROM dropped)`, broadcastID, broadcastID).Error
	if err != nil {
		return fmt.Errorf("drop previews of broadcast %d: %w", broadcastID, err)
	}
	return nil
}
