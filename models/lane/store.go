// Package lane decides when a bot may call Telegram: its pace, its flood waits,
// its breaker and its holds. It knows nothing of deliveries.
package lane

import "example.com/sluice/models"

// Store holds the use cases on lanes.
type Store struct{ db *models.DB }

// NewStore returns a Store on db.
func NewStore(db *models.DB) *Store { return &Store{db: db} }
