package models

import (
	"database/sql"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/database"
	"gorm.io/gorm"

	"example.com/sluice/models/migrations"
)

// VersionTable records which migrations have run.
const VersionTable = "sluice_db_version"

// Schema compares a database's migrations with those of this release.
type Schema struct {
	// Stored is zero for a database that Sluice has never used.
	Stored, Known int64
}

// RefuseNewer refuses a schema that a newer release has written.
func (s Schema) RefuseNewer() error {
	if s.Stored > s.Known {
		return fmt.Errorf("the database has schema version %d and this Sluice knows only %d: run the newer release that migrated it", s.Stored, s.Known)
	}
	return nil
}

// KnownSchema is the version of this release's last migration.
func KnownSchema() (int64, error) {
	sources, err := migrationSources()
	if err != nil {
		return 0, err
	}
	return sources[len(sources)-1].Version, nil
}

// ReadSchema changes nothing in the database.
func ReadSchema(tx *gorm.DB) (Schema, error) {
	known, err := KnownSchema()
	if err != nil {
		return Schema{}, err
	}
	schema := Schema{Known: known}
	own, err := ExistingTables(tx, VersionTable)
	if len(own) > 0 {
		err = tx.Raw(`SELECT COALESCE(max(version_id), 0) FROM ` + VersionTable).Scan(&schema.Stored).Error
	} else if err == nil {
		schema.Stored, err = sharedVersion(tx)
	}
	if err != nil {
		return Schema{}, fmt.Errorf("read the schema version: %w", err)
	}
	return schema, nil
}

// MigrateWithin runs the migrations up to a version as part of tx. Migrate
// commits each by itself, which a restore cannot allow.
func MigrateWithin(tx *gorm.DB, version int64) error {
	schema, err := ReadSchema(tx)
	if err != nil {
		return err
	}
	sources, err := migrationSources()
	if err != nil {
		return err
	}
	ctx, conn := tx.Statement.Context, tx.Statement.ConnPool.(*sql.Tx)
	if schema.Stored == 0 {
		if err := createVersionTable(tx, 0); err != nil {
			return err
		}
	}
	for _, source := range sources {
		if source.Version <= schema.Stored || source.Version > version {
			continue
		}
		statements, err := fs.ReadFile(migrations.Files, source.Path)
		if err == nil {
			_, err = conn.ExecContext(ctx, string(statements))
		}
		if err == nil {
			err = recordVersions(tx, source.Version, source.Version)
		}
		if err != nil {
			return fmt.Errorf("run migration %s: %w", source.Path, err)
		}
	}
	return nil
}

// createVersionTable records the migrations up to a version as run.
func createVersionTable(tx *gorm.DB, version int64) error {
	versions, err := database.NewStore(database.DialectPostgres, VersionTable)
	if err == nil {
		err = versions.CreateVersionTable(tx.Statement.Context, tx.Statement.ConnPool.(*sql.Tx))
	}
	if err == nil {
		err = recordVersions(tx, 0, version) // goose knows its table by the row of version 0.
	}
	if err != nil {
		return fmt.Errorf("create %s: %w", VersionTable, err)
	}
	return nil
}

func recordVersions(tx *gorm.DB, first, last int64) error {
	return tx.Exec(`INSERT INTO `+VersionTable+` (version_id, is_applied) SELECT generate_series(?::bigint, ?::bigint), true`, first, last).Error
}

// migrationSources lists the migrations in order, which their padded numbers give.
func migrationSources() ([]goose.Source, error) {
	paths, err := fs.Glob(migrations.Files, "*.sql")
	sources := make([]goose.Source, len(paths))
	for i := 0; i < len(paths) && err == nil; i++ {
		sources[i].Path = paths[i]
		sources[i].Version, err = goose.NumericComponent(paths[i])
	}
	if err != nil {
		return nil, fmt.Errorf("read migrations: %w", err)
	}
	return sources, nil
}
