// Package importer reads files of subscribers: it finds their layout, tries them
// in a dry run, and imports them in chunks that any process can go on with.
package importer

import (
	"crypto/rand"

	"example.com/sluice/models"
	"example.com/sluice/models/installation"
)

// Store carries the use cases of this package.
type Store struct {
	db      *models.DB
	chatKey installation.ChatKey
	worker  worker
}

// NewStore returns a Store on db.
func NewStore(db *models.DB, chatKey installation.ChatKey) *Store {
	return &Store{db: db, chatKey: chatKey, worker: worker{name: rand.Text()}}
}
