package lane

import (
	"context"
	"fmt"

	"example.com/sluice/models"
)

// Store holds the use cases on lanes.
type Store struct{ db *models.DB }

// NewStore returns a Store on db.
func NewStore(db *models.DB) *Store { return &Store{db: db} }

// BotIDs returns the id of every connected bot.
func (s *Store) BotIDs(ctx context.Context) ([]int64, error) {
	var botIDs []int64
	if err := s.db.With(ctx).Table("bots").Where("disconnected_at IS NULL").Pluck("id", &botIDs).Error; err != nil {
		return nil, fmt.Errorf("list lanes: %w", err)
	}
	return botIDs, nil
}
