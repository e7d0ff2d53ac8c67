package models

import (
	"fmt"

	"gorm.io/gorm"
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
