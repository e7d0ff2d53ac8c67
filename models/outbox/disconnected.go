package outbox

import (
	"fmt"

	"gorm.io/gorm"
)

// CloseForDisconnection ends up to limit of what a disconnected bot had yet to send,
// other than copies. An edit or a deletion fails, so that it can be tried again
// once the bot is back. The caller holds the lane.
func CloseForDisconnection(tx *gorm.DB, botID int64, limit int) error {
	err := tx.Exec(`
		UPDATE deliveries
		SET status = CASE WHEN copy_id IS NULL THEN 'cancelled' ELSE 'failed' END, reason = ?, detail = '', changed_at = clock_timestamp()
		WHERE id = ANY (ARRAY(
			SELECT id FROM deliveries WHERE bot_id = ? AND `+queueSQL+` BETWEEN ? AND ? AND status IN ('pending', 'retry')
			ORDER BY `+queueSQL+`, due_at, id LIMIT ? FOR NO KEY UPDATE SKIP LOCKED))`,
		ReasonDisconnected, botID, previewQueue, amendmentQueue, limit).Error
	if err != nil {
		return fmt.Errorf("close the queue of bot %d: %w", botID, err)
	}
	return nil
}
