package content

import "example.com/sluice/models"

// Store keeps the files that messages carry.
type Store struct{ db *models.DB }

// NewStore returns a Store on db.
func NewStore(db *models.DB) *Store { return &Store{db: db} }
