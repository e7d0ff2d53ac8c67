package blob

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// A blob that is not kept yet lives on a lease, which only its own process renews.
const (
	lease      = 15 * time.Second
	renewEvery = 3 * time.Second
)

// renewLease returns once ctx has ended, or the blob is kept or gone.
func renewLease(ctx context.Context, db *models.DB, id int64) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(renewEvery):
		}
		renewed := db.With(ctx).Exec(`UPDATE blobs SET leased_until = clock_timestamp() + make_interval(secs => ?) WHERE id = ? AND NOT kept`, lease.Seconds(), id)
		if renewed.Error == nil && renewed.RowsAffected == 0 {
			return
		}
	}
}

// Sweep deletes the blobs that nobody kept, and that nobody is still working on.
func Sweep(tx *gorm.DB) error {
	if err := tx.Exec(`DELETE FROM blobs WHERE NOT kept AND leased_until < now()`).Error; err != nil {
		return fmt.Errorf("sweep broken uploads: %w", err)
	}
	return nil
}
