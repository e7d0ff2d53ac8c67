package outbox

import (
	"fmt"

	"gorm.io/gorm"
)

// NoteWork records that someone decided on a broadcast's deliveries, or took a step towards
// amending them, so that retention starts its wait anew. The caller holds the broadcast's row.
func NoteWork(tx *gorm.DB, broadcastID int64) error {
	if err := tx.Exec(`UPDATE broadcasts SET worked_on_at = clock_timestamp() WHERE id = ?`, broadcastID).Error; err != nil {
		return fmt.Errorf("note the work on broadcast %d: %w", broadcastID, err)
	}
	return nil
}
