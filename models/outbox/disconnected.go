package outbox

import (
	"fmt"

	"gorm.io/gorm"
)

// CloseForDisconnection ends up to limit of what a disconnected bot had yet to send,
// other than copies. An edit or a deletion fails, so that it can be tried again
// once the bot is back. The caller holds the lane.
func CloseForDisconnection(tx *gorm.DB, botID int64, limit int) (closed int64, err error) {
	done := tx.Exec(`
		UPDATE deliveries
		SET status = CASE WHEN copy_id IS NULL THEN 'cancelled' ELSE 'failed' END, reason = ?, detail = '', changed_at = clock_timestamp()
		WHERE id = ANY (ARRAY(
			SELECT id FROM deliveries WHERE bot_id = ? AND queue BETWEEN ? AND ? AND status IN ('pending', 'retry')
			ORDER BY queue, due_at, id LIMIT ? FOR NO KEY UPDATE SKIP LOCKED))`,
		ReasonDisconnected, botID, letterQueue, amendmentQueue, limit)
	if done.Error != nil {
		return 0, fmt.Errorf("close the queue of bot %d: %w", botID, done.Error)
	}
	return done.RowsAffected, nil
}
