package models

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
	"gorm.io/gorm"

	"example.com/sluice/models/internal/txdb"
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
	provider, err := newProvider(conn, goose.WithSessionLocker(locker))
	if err != nil {
		return err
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

// MigrateWithin runs the migrations up to a version as part of tx. Migrate
// commits each by itself, which a restore cannot allow. After an error the
// caller must roll tx back.
func MigrateWithin(tx *gorm.DB, version int64) error {
	conn := txdb.Open(tx.Statement.ConnPool.(*sql.Tx))
	defer conn.Close()
	provider, err := newProvider(conn)
	if err != nil {
		return err
	}
	if _, err := provider.UpTo(tx.Statement.Context, version); err != nil {
		return fmt.Errorf("migrate: %w", err)
	}
	return nil
}

// migrationSources lists the migrations in order.
func migrationSources() ([]*goose.Source, error) {
	// goose asks for a database, but lists the files without using it.
	provider, err := newProvider(new(sql.DB))
	if err != nil {
		return nil, err
	}
	return provider.ListSources(), nil
}

func newProvider(conn *sql.DB, options ...goose.ProviderOption) (*goose.Provider, error) {
	options = append(options, goose.WithTableName(VersionTable))
	provider, err := goose.NewProvider(goose.DialectPostgres, conn, migrations.Files, options...)
	if err != nil {
		return nil, fmt.Errorf("read migrations: %w", err)
	}
	return provider, nil
}
