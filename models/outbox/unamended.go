package outbox

import (
	"gorm.io/gorm"

	"example.com/sluice/models"
)

// Unamended returns a page of an amendment's exceptions: the edits or deletions
// that failed or are held, and the copies that it cannot find.
func Unamended(tx *gorm.DB, broadcastID int64, amendment Amendment, page models.PageRequest) (models.Page[Delivery], error) {
	return models.ReadPage(page, 0, func(d Delivery) int64 { return d.ID }, func(after int64, limit int) ([]Delivery, error) {
		// The row comparison leaves the index deliveries_unamended as the only way to this order.
		refused := tx.Table("deliveries d").Select("d.id").
			Where("d.copy_id IS NOT NULL AND d.status IN ('failed', 'held')").
			Where("d.broadcast_id = ? AND (d.version, d.id) > (?, ?) AND d.version <= ?", broadcastID, amendment.Version, after, amendment.Version).
			Order("d.version, d.id").Limit(limit)
		unfound := tx.Table("deliveries d").Select("d.id").
			Where(unfoundVersion+" IS NOT NULL AND "+unfoundVersion+" < ?", amendment.coversBelow()).
			Where("(d.broadcast_id, d.id) > (?, ?) AND d.broadcast_id <= ?", broadcastID, after, broadcastID).
			Order("d.broadcast_id, d.id").Limit(limit)
		return readDeliveries(selectDeliveries(tx).Where("d.id = ANY (ARRAY((?) UNION ALL (?)))", refused, unfound).Order("d.id").Limit(limit))
	})
}
