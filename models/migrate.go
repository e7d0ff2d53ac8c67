package models

import (
	"context"
	"fmt"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"

	"example.com/sluice/models/migrations"
)

// Migrate brings the schema up to date. Replicas may call it at the same
// moment. It refuses a schema that a newer release has written.
func (db *DB) Migrate(ctx context.Context) error {
	if err := db.Tx(ctx, adoptSharedVersions); err != nil {
		return fmt.Errorf("migrate: %w", err)
	}
	conn, err := db.orm.DB()
	if err != nil {
		return fmt.Errorf("migrate: %w", err)
	}
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 300))
	if err != nil {
		return fmt.Errorf("migrate: %w", err)
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, conn, migrations.Files, goose.WithSessionLocker(locker), goose.WithTableName(VersionTable))
	if err != nil {
		return fmt.Errorf("read migrations: %w", err)
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrate: %w", err)
	}
	stored, known, err := provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("read the schema version: %w", err)
	}
	return Schema{Stored: stored, Known: known}.RefuseNewer()
}
