package outbox

import (
	"database/sql"
	"fmt"
	"time"

	"gorm.io/gorm"
)

// SentSince counts the copies that a broadcast has sent from a whole second on.
func SentSince(tx *gorm.DB, broadcastID int64, since time.Time) (int64, error) {
	var sent int64
	err := tx.Raw(`
		SELECT (SELECT COALESCE(sum(sent), 0)::bigint FROM pace_samples WHERE broadcast_id = @id AND at >= @since)
		     + (SELECT COALESCE(sum(n), 0)::bigint FROM count_changes
		        WHERE broadcast_id = @id AND at >= @since AND kind = 'copy' AND status = 'sent' AND reason = '' AND n > 0)`,
		sql.Named("id", broadcastID), sql.Named("since", since)).Scan(&sent).Error
	if err != nil {
		return 0, fmt.Errorf("read the pace of broadcast %d: %w", broadcastID, err)
	}
	return sent, nil
}
