// Package models holds what Sluice's records share: the database, its
// migrations and signals, and the errors that use cases return.
package models

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"
)

const (
	minPoolSize    = 16
	connectTimeout = 5 * time.Second
)

// DB is one connection pool, seen through GORM.
type DB struct {
	pool *pgxpool.Pool
	orm  *gorm.DB
}

// Open connects to PostgreSQL and checks that it answers.
func Open(ctx context.Context, url string) (*DB, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		// pgx's own error can quote the password.
		return nil, errors.New("not a PostgreSQL URL such as postgres://user:password@host:5432/sluice")
	}
	config.MaxConns = max(config.MaxConns, minPoolSize)
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	// Compiling a query plan takes longer than any of Sluice's queries saves by it.
	config.ConnConfig.RuntimeParams["jit"] = "off"
	// A replica that froze inside a transaction must not keep a lane locked.
	config.ConnConfig.RuntimeParams["idle_in_transaction_session_timeout"] = "30s"
	config.AfterConnect = requireDurableCommits

	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("open database: %w", err)
	}
	if err := pool.Ping(ctx); err != nil {
		pool.Close()
		return nil, fmt.Errorf("reach database: %w", err)
	}
	orm, err := gorm.Open(postgres.New(postgres.Config{Conn: stdlib.OpenDBFromPool(pool)}), &gorm.Config{
		// GORM's log quotes parameters, and those include secrets.
		Logger:                 logger.Discard,
		SkipDefaultTransaction: true,
	})
	if err != nil {
		pool.Close()
		return nil, fmt.Errorf("open database: %w", err)
	}
	return &DB{pool: pool, orm: orm}, nil
}

// requireDurableCommits overrides a server that answers before a commit is on disk. In a
// crash it would forget that a message was sent, and Sluice would send it again.
func requireDurableCommits(ctx context.Context, conn *pgx.Conn) error {
	_, err := conn.Exec(ctx, `SELECT set_config('synchronous_commit', 'local', false) WHERE current_setting('synchronous_commit') = 'off'`)
	return err
}

// Close waits for the connections in use and closes them all.
func (db *DB) Close() {
	if conn, err := db.orm.DB(); err == nil {
		_ = conn.Close() // It only hands connections back to the pool.
	}
	db.pool.Close()
}

// Ping reports whether the database answers.
func (db *DB) Ping(ctx context.Context) error { return db.pool.Ping(ctx) }

// With returns a handle for statements that need no transaction. In a context
// from Within they are part of that transaction.
func (db *DB) With(ctx context.Context) *gorm.DB {
	if outer := joined(ctx); outer != nil {
		return outer.Session(&gorm.Session{NewDB: true, Context: ctx})
	}
	return db.orm.WithContext(ctx)
}

// Tx runs work in one transaction, and commits unless it returns an error. In a
// context from Within it is a savepoint, and the commit is the caller's.
func (db *DB) Tx(ctx context.Context, work func(tx *gorm.DB) error) error {
	if outer := joined(ctx); outer != nil {
		return nest(ctx, outer, work)
	}
	return db.With(ctx).Transaction(work)
}

// Now reads the database's clock, the only one that replicas share.
func Now(tx *gorm.DB) (time.Time, error) {
	var now time.Time
	if err := tx.Raw(`SELECT clock_timestamp()`).Scan(&now).Error; err != nil {
		return now, fmt.Errorf("read the clock: %w", err)
	}
	return now, nil
}

// Array binds values as one PostgreSQL array. GORM would spread a plain slice
// over many parameters, which defeats prepared statements and stops at 65,535.
func Array[T any](values []T) pgtype.Array[T] {
	dims := []pgtype.ArrayDimension{{Length: int32(len(values)), LowerBound: 1}} //nolint:gosec // Batches are far smaller.
	return pgtype.Array[T]{Elements: values, Dims: dims, Valid: true}
}

// Violates reports whether err is a breach of the named constraint.
func Violates(err error, constraint string) bool {
	pgErr, ok := errors.AsType[*pgconn.PgError](err)
	return ok && pgErr.ConstraintName == constraint
}
