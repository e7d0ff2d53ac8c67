// Package subscriber holds the chats that a bot knows: their details, their
// consent and its history, and how a person is exported or erased.
package subscriber

import (
	"context"
	"encoding/json"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/installation"
)

// Imports are the files of a bot's imports and their remarks, which may hold a
// person too. Both methods use connections of their own, so call them outside any transaction.
type Imports interface {
	// Forget takes a person out of them. The username may be empty.
	Forget(ctx context.Context, botID int64, chatIDs []int64, username string) error
	// WaitingRows returns a person's rows in unfinished imports as JSON, or nil.
	WaitingRows(ctx context.Context, botID int64, chatIDs []int64) (json.RawMessage, error)
}

// Store carries the use cases of this package.
type Store struct {
	db      *models.DB
	chatKey installation.ChatKey
	imports Imports
}

// NewStore returns a Store on db, whose erasures and exports reach into imports.
func NewStore(db *models.DB, chatKey installation.ChatKey, imports Imports) *Store {
	return &Store{db: db, chatKey: chatKey, imports: imports}
}

// preferIndexes is for transactions that read a few rows of tables that an import
// can grow a thousandfold in seconds. A query plan cached, or statistics gathered,
// while they were small would scan them whole.
func preferIndexes(tx *gorm.DB) error {
	return models.ExecLater(tx, "set planner options", `SELECT set_config('enable_seqscan', 'off', true), set_config('plan_cache_mode', 'force_custom_plan', true)`)
}
