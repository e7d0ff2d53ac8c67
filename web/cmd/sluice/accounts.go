package main

import (
	"context"
	"log/slog"
	"os"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/web"
)

// withAccounts opens the database for one command. It logs only trouble, so that scripts get a quiet run.
func withAccounts(ctx context.Context, storage web.Storage, work func(*account.Store) error) error {
	log := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
	return storage.Use(ctx, log, func(db *models.DB) error { return work(account.NewStore(db)) })
}
