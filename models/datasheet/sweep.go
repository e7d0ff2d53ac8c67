package datasheet

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

const sweepBatch = 20_000

// Discard leaves a sheet to the sweep, since a million rows take a while to delete. No broadcast may point at it once tx ends.
func Discard(tx *gorm.DB, id int64) error {
	if err := tx.Exec(`UPDATE sheets SET leased_until = '-infinity' WHERE id = ?`, id).Error; err != nil {
		return fmt.Errorf("discard sheet %d: %w", id, err)
	}
	return nil
}

// Abandon discards a sheet that was begun, unless it has been attached. A commit that seemed to fail may have done that.
func (s Sheet) Abandon(ctx context.Context, db *models.DB) {
	// If this fails too, the lease runs out.
	_ = db.With(context.WithoutCancel(ctx)).Exec(`UPDATE sheets SET leased_until = '-infinity' WHERE id = ? AND leased_until IS NOT NULL`, s.ID).Error
}

// Sweep deletes a part of a sheet that was discarded, or whose upload broke off. It reports whether there was one.
func Sweep(ctx context.Context, db *models.DB) (worked bool, err error) {
	err = db.Tx(ctx, func(tx *gorm.DB) error {
		id, found, err := models.ReadOne[int64](tx.Raw(`SELECT id FROM sheets WHERE leased_until < now() LIMIT 1 FOR UPDATE SKIP LOCKED`))
		if err != nil || !found {
			return err
		}
		worked = true
		if deleted, err := deleteRows(tx, id, sweepBatch); err != nil || deleted == sweepBatch {
			return err
		}
		return tx.Exec(`DELETE FROM sheets WHERE id = ?`, id).Error
	})
	if err != nil {
		return false, fmt.Errorf("sweep sheets: %w", err)
	}
	return worked, nil
}

// Prune removes up to limit rows of a finished broadcast's sheet. Its name, columns and number of rows stay.
func Prune(tx *gorm.DB, id, limit int64) (int64, error) {
	if err := tx.Exec(`UPDATE sheets SET pruned = true WHERE id = ? AND NOT pruned`, id).Error; err != nil {
		return 0, fmt.Errorf("mark sheet %d as pruned: %w", id, err)
	}
	return deleteRows(tx, id, limit)
}

func deleteRows(tx *gorm.DB, id, limit int64) (int64, error) {
	deleted := tx.Exec(`
		DELETE FROM sheet_rows WHERE sheet_id = @sheet
			AND line <= (SELECT max(line) FROM (SELECT line FROM sheet_rows WHERE sheet_id = @sheet ORDER BY line LIMIT @limit) r)`,
		map[string]any{"sheet": id, "limit": limit})
	if deleted.Error != nil {
		return 0, fmt.Errorf("delete rows of sheet %d: %w", id, deleted.Error)
	}
	return deleted.RowsAffected, nil
}
