package broadcast

import (
	"fmt"

	"gorm.io/gorm"
)

// MarkPruned records that retention has begun to remove a broadcast's deliveries. The caller holds its row.
func MarkPruned(tx *gorm.DB, id int64) error {
	if err := tx.Table("broadcasts").Where("id = ?", id).Update("pruned", true).Error; err != nil {
		return fmt.Errorf("mark broadcast %d as pruned: %w", id, err)
	}
	return nil
}
