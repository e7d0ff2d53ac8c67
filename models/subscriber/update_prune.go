package subscriber

import (
	"fmt"
	"time"

	"gorm.io/gorm"
)

// PruneUpdates removes up to limit updates that arrived before cutoff.
func PruneUpdates(tx *gorm.DB, cutoff time.Time, limit int64) (int64, error) {
	// Bot by bot, since the table's index begins with the bot.
	deleted := tx.Exec(`
		DELETE FROM updates WHERE ctid = ANY (ARRAY(
			SELECT old.ctid FROM bots
			CROSS JOIN LATERAL (SELECT ctid FROM updates WHERE bot_id = bots.id AND received_at < ? LIMIT ? FOR UPDATE SKIP LOCKED) old
			LIMIT ?))`, cutoff, limit, limit)
	if deleted.Error != nil {
		return 0, fmt.Errorf("delete old updates: %w", deleted.Error)
	}
	return deleted.RowsAffected, nil
}
