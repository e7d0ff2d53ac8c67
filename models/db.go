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
	"gorm.io/driver/postgres"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"example.com/sluice/models/pool"
)

// DB is a process's connections, seen through GORM. A statement's context says
// whose share of them it uses: see pool.For.
type DB struct {
	pool   *pool.Pool
	orm    *gorm.DB
	writes *writeWatch
}

func init() {
	// GORM's Scan writes each statement out with its parameters for the log, even for one that discards it.
	logger.RecorderParamsFilter = func(context.Context, string, ...any) (string, []any) { return "", nil }
}

// Open connects to PostgreSQL and checks that it answers.
func Open(ctx context.Context, url string) (*DB, error) {
	writes := &writeWatch{}
	connections, err := pool.Open(ctx, url, writes.note)
	if err != nil {
		return nil, err
	}
	orm, err := gorm.Open(postgres.New(postgres.Config{Conn: connections.SQL()}), &gorm.Config{
		// GORM's log quotes parameters, and those include secrets.
		Logger:                 logger.Discard,
		SkipDefaultTransaction: true,
		DisableAutomaticPing:   true,
	})
	if err != nil {
		connections.Close()
		return nil, fmt.Errorf("open database: %w", err)
	}
	return &DB{pool: connections, orm: orm, writes: writes}, nil
}

// Close waits for the connections in use and closes them all.
func (db *DB) Close() { db.pool.Close() }

// Ping reports whether the database answers.
func (db *DB) Ping(ctx context.Context) error { return db.pool.SQL().PingContext(ctx) }

// MaxConnections is the most connections that this process opens.
func (db *DB) MaxConnections() int { return db.pool.Max() }

// MovedAt is when this process last moved to another host of its URL, or zero.
// Work that only waited for a connection meanwhile has seen no error.
func (db *DB) MovedAt() time.Time { return db.pool.MovedAt() }

// HoldSession opens a connection outside the pool, for LISTEN or an advisory lock. See pool.Pool.HoldSession.
func (db *DB) HoldSession(ctx context.Context, idleLimit time.Duration) (*pgx.Conn, error) {
	return db.pool.HoldSession(ctx, idleLimit)
}

// PgxConn is the connection behind what sql.Conn.Raw passes.
func PgxConn(driverConn any) *pgx.Conn {
	return driverConn.(interface{ Conn() *pgx.Conn }).Conn()
}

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
