package outbox

import (
	"fmt"

	"gorm.io/gorm"
)

// RequeueRefused lets the copies that Telegram refused for an unrecognised
// reason wait again. They go behind the rest, so that they cannot halt it once
// more. The caller holds the lane and the broadcast.
func RequeueRefused(tx *gorm.DB, broadcastID int64) (int64, error) {
	queued := tx.Exec(`
		UPDATE deliveries
		SET status = 'pending', reason = '', detail = '', failing_since = NULL, ahead = false,
		    earlier_attempts = earlier_attempts + attempts, attempts = 0,
		    due_at = clock_timestamp(), changed_at = clock_timestamp()
		WHERE broadcast_id = ? AND kind = 'copy' AND status = 'failed' AND reason = ? AND NOT may_have_arrived`,
		broadcastID, ReasonUnrecognised)
	if queued.Error != nil {
		return 0, fmt.Errorf("queue the refused copies of broadcast %d: %w", broadcastID, queued.Error)
	}
	return queued.RowsAffected, nil
}

// StopRiskyRetries makes unknown the copies that wait for a retry after a server
// error, as a broadcast becomes strict. One that a person chose to send again
// has no failing_since, and stays. The caller holds the lane and the broadcast.
func StopRiskyRetries(tx *gorm.DB, botID, broadcastID int64) error {
	err := tx.Exec(`
		UPDATE deliveries
		SET status = 'unknown', reason = ?, detail = '', changed_at = clock_timestamp()
		WHERE bot_id = ? AND `+queueSQL+` IN (?, ?) AND status IN ('pending', 'retry') AND may_have_arrived AND failing_since IS NOT NULL`,
		ReasonServerError, botID, copyQueue(broadcastID), aheadQueue(broadcastID)).Error
	if err != nil {
		return fmt.Errorf("stop the retries of broadcast %d: %w", broadcastID, err)
	}
	return nil
}
