package main

import (
	"context"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/web"
)

// withAccounts opens the database for one command.
func withAccounts(ctx context.Context, storage web.Storage, work func(*account.Store) error) error {
	return storage.Use(ctx, quietLog(), func(db *models.DB) error { return work(account.NewStore(db)) })
}
