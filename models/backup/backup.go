// Package backup copies Sluice's tables to a file and back. The file is a
// zip archive: a manifest, and each table in the text format of COPY. It needs
// none of PostgreSQL's programs, and moves between its major versions.
package backup

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"gorm.io/gorm"

	"example.com/sluice/models"
)

const manifestName = "sluice-backup.json"

// Manifest describes a backup.
type Manifest struct {
	TakenAt       time.Time `json:"taken_at"`
	SchemaVersion int64     `json:"schema_version"`
	// Rows has the size of each table.
	Rows map[string]int64 `json:"rows"`
	// Sequences has the last value of each one that was ever used.
	Sequences map[string]int64 `json:"sequences"`
}

// TotalRows adds up the tables.
func (m Manifest) TotalRows() (total int64) {
	for _, rows := range m.Rows {
		total += rows
	}
	return total
}

// session is a transaction that can also COPY.
type session struct {
	tx   *gorm.DB
	conn *sql.Conn
}

// inSession takes a connection of its own, so it is never part of a caller's transaction.
func inSession(ctx context.Context, db *models.DB, options sql.TxOptions, work func(session) error) error {
	return db.With(ctx).Connection(func(pinned *gorm.DB) error {
		conn := pinned.Statement.ConnPool.(*sql.Conn)
		return pinned.Transaction(func(tx *gorm.DB) error {
			// The file may be slow, and the transaction waits for it.
			err := tx.Exec(`SET LOCAL idle_in_transaction_session_timeout = 0`).Error
			if err != nil {
				return fmt.Errorf("prepare to copy: %w", err)
			}
			return work(session{tx: tx, conn: conn})
		}, &options)
	})
}

// copy runs a COPY, and returns its number of rows.
func (s session) copy(run func(context.Context, *pgconn.PgConn) (pgconn.CommandTag, error)) (rows int64, err error) {
	err = s.conn.Raw(func(driver any) error {
		tag, err := run(s.tx.Statement.Context, models.PgxConn(driver).PgConn())
		rows = tag.RowsAffected()
		return err
	})
	return rows, err
}

// tables lists Sluice's tables and no other program's. In a database that
// Sluice has never used, it lists those whose names Sluice would need.
func (s session) tables() ([]string, error) {
	schema, err := models.ReadSchema(s.tx)
	if err != nil {
		return nil, err
	}
	names, err := models.Tables(cmp.Or(schema.Stored, schema.Known))
	if err != nil {
		return nil, err
	}
	return models.ExistingTables(s.tx, append(names, models.VersionTable)...)
}

// sequence numbers the rows of a table. Value is nil until it is first used.
type sequence struct {
	Name  string
	Value *int64
}

func (s session) sequencesOf(tables []string) (sequences []sequence, err error) {
	err = s.tx.Raw(`
		SELECT sequencename AS name, last_value AS value FROM pg_sequences
		JOIN pg_class s ON s.relname = sequencename AND s.relnamespace = to_regnamespace(quote_ident(schemaname))
		JOIN pg_depend ON classid = 'pg_class'::regclass AND refclassid = classid AND objid = s.oid
		JOIN pg_class t ON t.oid = refobjid
		WHERE schemaname = current_schema() AND t.relname IN ?`, tables).Scan(&sequences).Error
	if err != nil {
		return nil, fmt.Errorf("list sequences: %w", err)
	}
	return sequences, nil
}

// A sign-in that was ended after the backup must not come back with it.
var signInTables = []string{"sessions", "setup_links"}

// leftOut knows the tables that a backup does not hold.
func leftOut(table string) bool {
	return table == models.VersionTable || slices.Contains(signInTables, table)
}

func entryName(table string) string { return "tables/" + table + ".tsv" }

func quoted(name string) string { return pgx.Identifier{name}.Sanitize() }
