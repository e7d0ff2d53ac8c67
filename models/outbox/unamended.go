package outbox

import (
	"gorm.io/gorm"

	"example.com/sluice/models"
)

// Unamended returns a page of the edits or deletions that failed or are held.
func Unamended(tx *gorm.DB, broadcastID int64, amendment Amendment, page models.PageRequest) (models.Page[Delivery], error) {
	return models.ReadPage(page, 0, func(d Delivery) int64 { return d.ID }, func(after int64, limit int) ([]Delivery, error) {
		// The row comparison leaves the index deliveries_unamended as the only way to this order.
		return readDeliveries(selectDeliveries(tx).
			Where("d.copy_id IS NOT NULL AND d.status IN ('failed', 'held')").
			Where("d.broadcast_id = ? AND (d.version, d.id) > (?, ?) AND d.version <= ?", broadcastID, amendment.Version, after, amendment.Version).
			Order("d.version, d.id").Limit(limit))
	})
}
