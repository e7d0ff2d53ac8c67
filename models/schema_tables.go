package models

import (
	"fmt"
	"io/fs"
	"regexp"

	"gorm.io/gorm"

	"example.com/sluice/models/migrations"
)

var tableCreation = regexp.MustCompile(`(?m)^CREATE (?:UNLOGGED )?TABLE (\w+)`)

// Tables names the tables that the migrations up to a version make. The
// catalogue cannot tell them from those of another program in the same database.
func Tables(version int64) ([]string, error) {
	sources, err := migrationSources()
	if err != nil {
		return nil, err
	}
	var tables []string
	for _, source := range sources {
		if source.Version > version {
			break
		}
		statements, err := fs.ReadFile(migrations.Files, source.Path)
		if err != nil {
			return nil, fmt.Errorf("read migration %s: %w", source.Path, err)
		}
		for _, match := range tableCreation.FindAllSubmatch(statements, -1) {
			tables = append(tables, string(match[1]))
		}
	}
	return tables, nil
}

// ExistingTables returns, sorted, those of the names that the database has a table of.
func ExistingTables(tx *gorm.DB, names ...string) (found []string, err error) {
	err = tx.Raw(`SELECT tablename FROM pg_tables WHERE schemaname = current_schema() AND tablename IN ? ORDER BY 1`, names).Scan(&found).Error
	if err != nil {
		return nil, fmt.Errorf("list tables: %w", err)
	}
	return found, nil
}
