package models

import (
	"fmt"
	"slices"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/database"
	"github.com/pressly/goose/v3/lock"
	"gorm.io/gorm"
)

// v0.1 recorded its nine migrations under goose's default name, which any other program may use too.
const (
	sharedVersionTable = goose.DefaultTablename
	lastSharedVersion  = 9
)

// sharedVersion returns the version of a database that v0.1 migrated last, and zero for any other.
// It knows one by its tables, since the rows of the shared table do not say whose they are.
func sharedVersion(tx *gorm.DB) (version int64, err error) {
	marks, err := Tables(1)
	if err != nil {
		return 0, err
	}
	marks = append(marks, sharedVersionTable)
	found, err := ExistingTables(tx, append(marks, VersionTable)...)
	if err != nil || slices.Contains(found, VersionTable) || len(found) < len(marks) {
		return 0, err
	}
	err = tx.Raw(`SELECT COALESCE(max(version_id), 0) FROM `+sharedVersionTable+` WHERE version_id <= ?`, lastSharedVersion).Scan(&version).Error
	return version, err
}

// adoptSharedVersions moves the record of such a database into VersionTable.
func adoptSharedVersions(tx *gorm.DB) error {
	if version, err := sharedVersion(tx); err != nil || version == 0 {
		return err
	}
	// Replicas start together, so look again under the lock that migrations take.
	if err := tx.Exec(`SELECT pg_advisory_xact_lock(?)`, lock.DefaultLockID).Error; err != nil {
		return err
	}
	version, err := sharedVersion(tx)
	if err != nil || version == 0 {
		return err
	}
	if err := createVersionTable(tx, version); err != nil {
		return err
	}
	var usedByAnother bool
	err = tx.Raw(`SELECT EXISTS (SELECT FROM `+sharedVersionTable+` WHERE version_id > ?)`, lastSharedVersion).Scan(&usedByAnother).Error
	if err == nil && !usedByAnother {
		err = tx.Exec(`DROP TABLE ` + sharedVersionTable).Error
	}
	if err != nil {
		return fmt.Errorf("retire %s: %w", sharedVersionTable, err)
	}
	return nil
}

// createVersionTable records the migrations up to a version as run.
func createVersionTable(tx *gorm.DB, version int64) error {
	versions, err := database.NewStore(database.DialectPostgres, VersionTable)
	if err == nil {
		err = versions.CreateVersionTable(tx.Statement.Context, tx.Statement.ConnPool)
	}
	// goose expects a row for version 0 too.
	for run := int64(0); run <= version && err == nil; run++ {
		err = versions.Insert(tx.Statement.Context, tx.Statement.ConnPool, database.InsertRequest{Version: run})
	}
	if err != nil {
		return fmt.Errorf("create %s: %w", VersionTable, err)
	}
	return nil
}
