package models

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"gorm.io/gorm"
)

// ErrNoConnection marks an error of Pipelined that came with the loss of its connection, or for
// want of one. A commit may then have taken effect. After any other error, nothing has.
var ErrNoConnection = errors.New("no connection to the database")

// Pipelined is Tx for work that must be quick though the database is far away. BEGIN, COMMIT and
// the statements of ExecLater and ReadLater wait, and share a round trip once a result is needed.
// Any other statement first sends those that wait, so all run in the order in which they were given.
func (db *DB) Pipelined(ctx context.Context, work func(tx *gorm.DB) error) (err error) {
	if joined(ctx) != nil {
		return db.Tx(ctx, work)
	}
	tx := db.With(ctx)
	pool, err := tx.DB()
	if err != nil {
		return err
	}
	conn, err := pool.Conn(ctx)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNoConnection, err)
	}
	// The pool drops a connection that comes back inside a transaction, as after a panic.
	defer conn.Close()

	p := &pipeline{ctx: ctx, conn: conn}
	tx.Statement.ConnPool = p
	p.waiting.Queue(`BEGIN ISOLATION LEVEL READ COMMITTED`)
	if err = work(tx); err == nil {
		err = p.Commit()
	}
	if err != nil && p.Rollback() != nil {
		return fmt.Errorf("%w: %w", ErrNoConnection, err)
	}
	return err
}

// ExecLater runs a statement whose result nobody reads. In a pipelined transaction it waits
// for the next round trip, and its error comes from there. what says what was attempted.
func ExecLater(tx *gorm.DB, what, statement string, args ...any) error {
	p, pipelined := tx.Statement.ConnPool.(*pipeline)
	if !pipelined {
		return attempted(what, tx.Exec(statement, args...).Error)
	}
	p.add(tx.Raw(statement, args...), func(results pgx.BatchResults) error {
		_, err := results.Exec()
		return attempted(what, err)
	})
	return nil
}

// Later gives the result of a query that may not have been sent yet. Calling it sends whatever
// waits. It can also be called after the commit, which has then taken the query along.
type Later[T any] func() (T, error)

// ReadLater runs a query, in a pipelined transaction with the next round trip, and elsewhere at once.
func ReadLater[T any](tx *gorm.DB, what, query string, args ...any) Later[[]T] {
	var found []T
	built := tx.Raw(query, args...)
	p, pipelined := tx.Statement.ConnPool.(*pipeline)
	if !pipelined {
		// Find is quicker than Scan, which formats each statement for the log even when that is off.
		err := attempted(what, built.Find(&found).Error)
		return func() ([]T, error) { return found, err }
	}
	read := false
	p.add(built, func(results pgx.BatchResults) error {
		rows, err := results.Query()
		if err == nil {
			err = scanRows(built, rows, &found)
		}
		read = err == nil
		return attempted(what, err)
	})
	return func() ([]T, error) {
		if read {
			return found, nil
		}
		err := p.send()
		return found, err
	}
}

func attempted(what string, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", what, err)
	}
	return nil
}

// pipeline is a transaction on one connection, as GORM sees it.
type pipeline struct {
	ctx     context.Context //nolint:containedctx // As in sql.Tx: GORM passes none to Commit and Rollback.
	conn    *sql.Conn
	waiting pgx.Batch
	// err is the first error of a statement that waited. Nothing is sent after it.
	err error
}

func (p *pipeline) add(built *gorm.DB, receive func(pgx.BatchResults) error) {
	if p.err == nil {
		p.err = built.Error
	}
	p.waiting.Queue(built.Statement.SQL.String(), built.Statement.Vars...).Fn = receive
}

// send makes one round trip with the statements that wait, if any do.
func (p *pipeline) send() error {
	if p.err != nil || p.waiting.Len() == 0 {
		return p.err
	}
	batch := p.waiting
	p.waiting = pgx.Batch{}
	p.err = p.conn.Raw(func(driverConn any) error {
		return PgxConn(driverConn).SendBatch(p.ctx, &batch).Close()
	})
	return p.err
}

// Commit sends what waits, and the commit with it.
func (p *pipeline) Commit() error {
	p.waiting.Queue(`COMMIT`).Exec(func(tag pgconn.CommandTag) error {
		if tag.String() == "ROLLBACK" {
			return pgx.ErrTxCommitRollback
		}
		return nil
	})
	return p.send()
}

// Rollback fails only if the connection has.
func (p *pipeline) Rollback() error {
	_, err := p.conn.ExecContext(p.ctx, `ROLLBACK`)
	return err
}

// ExecContext is part of gorm.ConnPool.
func (p *pipeline) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	if err := p.send(); err != nil {
		return nil, err
	}
	return p.conn.ExecContext(ctx, query, args...)
}

// QueryContext is part of gorm.ConnPool.
func (p *pipeline) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	if err := p.send(); err != nil {
		return nil, err
	}
	return p.conn.QueryContext(ctx, query, args...)
}

// QueryRowContext is part of gorm.ConnPool. Only database/sql can put an error
// into a Row, so after one the query is stopped by a context that has ended.
func (p *pipeline) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	if p.send() != nil {
		var end context.CancelFunc
		ctx, end = context.WithCancel(ctx)
		end()
	}
	return p.conn.QueryRowContext(ctx, query, args...)
}

// PrepareContext is part of gorm.ConnPool. A prepared statement would overtake those that wait.
func (p *pipeline) PrepareContext(context.Context, string) (*sql.Stmt, error) {
	return nil, errors.ErrUnsupported
}
