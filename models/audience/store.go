// Package audience holds subscribers, their consent and its history, the
// definition of an audience, segments and imports.
package audience

import (
	"crypto/rand"
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// Store carries the use cases of this package.
type Store struct {
	db       *models.DB
	importer importer
}

// NewStore returns a Store on db.
func NewStore(db *models.DB) *Store { return &Store{db: db, importer: importer{name: rand.Text()}} }

// planByIndex is for transactions that read a few rows of tables that an import
// can grow a thousandfold in seconds. A plan cached, or statistics gathered,
// while they were small would scan them whole.
func planByIndex(tx *gorm.DB) error {
	err := tx.Exec(`SELECT set_config('plan_cache_mode', 'force_custom_plan', true), set_config('enable_seqscan', 'off', true)`).Error
	if err != nil {
		return fmt.Errorf("set planner options: %w", err)
	}
	return nil
}
