// Package audience says who receives a broadcast: definitions and their rules,
// saved segments, and the one query that counts, lists and explains them.
package audience

import (
	"example.com/sluice/models"
)

// Store carries the use cases of this package.
type Store struct {
	db *models.DB
}

// NewStore returns a Store on db.
func NewStore(db *models.DB) *Store {
	return &Store{db: db}
}
