package account

import (
	"crypto/sha256"

	"example.com/sluice/models"
)

// Store holds the use cases on accounts.
type Store struct {
	db     *models.DB
	hasher *hasher
}

// NewStore returns a store on db.
func NewStore(db *models.DB) *Store { return &Store{db: db, hasher: newHasher()} }

// digest is what the database keeps of a secret that Sluice made. Those are
// random and long, so a fast hash is enough.
func digest(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}
