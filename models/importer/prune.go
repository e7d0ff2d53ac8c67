package importer

import (
	"fmt"
	"time"

	"gorm.io/gorm"
)

// PruneRemarks removes up to limit of the rows that were rejected or remarked on
// by imports that ended before cutoff. They hold people's details.
func PruneRemarks(tx *gorm.DB, cutoff time.Time, limit int64) (int64, error) {
	deleted := tx.Exec(`
		DELETE FROM import_rejections WHERE ctid = ANY (ARRAY(
			SELECT old.ctid FROM imports
			CROSS JOIN LATERAL (SELECT ctid FROM import_rejections WHERE import_id = imports.id LIMIT ? FOR UPDATE SKIP LOCKED) old
			WHERE finished_at < ? LIMIT ?))`, limit, cutoff, limit)
	if deleted.Error != nil {
		return 0, fmt.Errorf("delete the remarks of old imports: %w", deleted.Error)
	}
	return deleted.RowsAffected, nil
}
