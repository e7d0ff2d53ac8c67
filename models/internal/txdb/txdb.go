// Package txdb presents an open transaction as a database. It is for goose,
// which takes only a *sql.DB and commits after each migration.
package txdb

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
)

// Open returns a database that runs every statement in tx. Committing, rolling
// back and closing do nothing there: the caller still decides how tx ends.
func Open(tx *sql.Tx) *sql.DB { return sql.OpenDB(connector{tx}) }

type connector struct{ tx *sql.Tx }

func (c connector) Connect(context.Context) (driver.Conn, error) { return conn(c), nil }
func (c connector) Open(string) (driver.Conn, error)             { return conn(c), nil }
func (c connector) Driver() driver.Driver                        { return c }

type conn struct{ tx *sql.Tx }

func (c conn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	return c.tx.ExecContext(ctx, query, values(args)...)
}

func (c conn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	result, err := c.tx.QueryContext(ctx, query, values(args)...) //nolint:rowserrcheck // rows.Next checks.
	if err != nil {
		return nil, err
	}
	columns, err := result.Columns()
	if err != nil {
		return nil, errors.Join(err, result.Close())
	}
	return rows{result, columns}, nil
}

func (conn) Prepare(string) (driver.Stmt, error) { return nil, errors.ErrUnsupported }
func (conn) Begin() (driver.Tx, error)           { return innerTx{}, nil }
func (conn) Close() error                        { return nil }

func values(args []driver.NamedValue) []any {
	plain := make([]any, len(args))
	for i, arg := range args {
		plain[i] = arg.Value
	}
	return plain
}

type innerTx struct{}

func (innerTx) Commit() error   { return nil }
func (innerTx) Rollback() error { return nil }

type rows struct {
	result  *sql.Rows
	columns []string
}

func (r rows) Columns() []string { return r.columns }
func (r rows) Close() error      { return r.result.Close() }

func (r rows) Next(row []driver.Value) error {
	if !r.result.Next() {
		return cmp.Or(r.result.Err(), io.EOF)
	}
	targets := make([]any, len(row))
	for i := range row {
		targets[i] = (*any)(&row[i])
	}
	return r.result.Scan(targets...)
}
