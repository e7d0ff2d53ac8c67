package models

import (
	"database/sql"
	"errors"
	"reflect"

	"github.com/jackc/pgx/v5"
	"gorm.io/gorm"
	"gorm.io/gorm/schema"
)

// scanRows fills a slice from pgx's rows by GORM's rules, so a struct reads alike in any transaction.
func scanRows[T any](query *gorm.DB, rows pgx.Rows, into *[]T) error {
	defer rows.Close()
	// A slice of plain values has no schema, and needs none.
	if err := query.Statement.Parse(into); err != nil && !errors.Is(err, schema.ErrUnsupportedDataType) {
		return err
	}
	query.Statement.Dest, query.Statement.ReflectValue = into, reflect.ValueOf(into).Elem()
	gorm.Scan(gormRows{rows}, query, 0)
	return query.Error
}

// gormRows makes gorm.Rows of pgx's.
type gormRows struct{ pgx.Rows }

func (r gormRows) Columns() ([]string, error) {
	var names []string
	for _, field := range r.FieldDescriptions() {
		names = append(names, field.Name)
	}
	return names, nil
}

// ColumnTypes is needed only to scan into a map.
func (gormRows) ColumnTypes() ([]*sql.ColumnType, error) { return nil, errors.ErrUnsupported }

func (r gormRows) Close() error {
	r.Rows.Close()
	return nil
}
