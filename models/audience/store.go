// Package audience holds subscribers, their consent and its history, the
// definition of an audience, segments and imports.
package audience

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/installation"
)

// Store carries the use cases of this package.
type Store struct {
	db       *models.DB
	chatKey  installation.ChatKey
	importer importer
}

// NewStore returns a Store on db.
func NewStore(db *models.DB, chatKey installation.ChatKey) *Store {
	return &Store{db: db, chatKey: chatKey, importer: importer{name: rand.Text()}}
}

// admit refuses an actor below role, and a bot that is not there.
func (s *Store) admit(ctx context.Context, actor account.Actor, role account.Role, botID int64) error {
	if err := actor.RequireOn(role, botID); err != nil {
		return err
	}
	_, err := bot.Find(s.db.With(ctx), botID)
	return err
}

func botZone(tx *gorm.DB, botID int64) (*time.Location, error) {
	owner, err := bot.Find(tx, botID)
	if err != nil {
		return nil, err
	}
	return bot.Zone(owner.Timezone)
}

// planAfresh keeps a transaction from using a plan that was cached for other values.
func planAfresh(tx *gorm.DB) error {
	if err := tx.Exec(`SET LOCAL plan_cache_mode = force_custom_plan`).Error; err != nil {
		return fmt.Errorf("set planner options: %w", err)
	}
	return nil
}

// planByIndex is for transactions that read a few rows of tables that an import
// can grow a thousandfold in seconds. A plan cached, or statistics gathered,
// while they were small would scan them whole.
func planByIndex(tx *gorm.DB) error {
	if err := tx.Exec(`SET LOCAL enable_seqscan = off`).Error; err != nil {
		return fmt.Errorf("set planner options: %w", err)
	}
	return planAfresh(tx)
}
