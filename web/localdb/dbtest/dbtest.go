// Package dbtest gives each test its own migrated PostgreSQL database.
package dbtest

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/web/localdb"
)

const template = "migrated"

var (
	databases atomic.Int64

	// One server serves a whole test binary, and goes when the binary does.
	shared = sync.OnceValues(startShared)
)

// New opens a fresh database, which is closed and dropped when the test ends.
func New(t testing.TB) *models.DB {
	t.Helper()
	return Open(t, URL(t))
}

// URL is the address of a fresh database, which is dropped when the test ends.
func URL(t testing.TB) string {
	t.Helper()
	return create(t, template)
}

// EmptyURL is like URL, but no migration has run on the database.
func EmptyURL(t testing.TB) string {
	t.Helper()
	return create(t, "template0")
}

// EmptyURLWith is like EmptyURL, with options of CREATE DATABASE such as its locale.
func EmptyURLWith(t testing.TB, options string) string {
	t.Helper()
	return create(t, "template0 "+options)
}

// Open connects one more pool to a database, as a second process would, until the test ends.
func Open(t testing.TB, url string) *models.DB {
	t.Helper()
	db, err := models.Open(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(db.Close)
	return db
}

func create(t testing.TB, from string) string {
	t.Helper()
	server, err := shared()
	require.NoError(t, err)

	name := fmt.Sprintf("test_%d", databases.Add(1))
	require.NoError(t, execute(server, "CREATE DATABASE "+name+" STRATEGY FILE_COPY TEMPLATE "+from))
	t.Cleanup(func() { require.NoError(t, execute(server, "DROP DATABASE "+name+" WITH (FORCE)")) })
	return server.DatabaseURL(name)
}

func startShared() (*localdb.Server, error) {
	ctx := context.Background()
	dir, err := ProcessDir()
	if err != nil {
		return nil, err
	}
	server, err := localdb.Start(ctx, dir, "fsync=off", "full_page_writes=off", "synchronous_commit=off", "wal_init_zero=off", "max_connections=500")
	if err != nil {
		return nil, err
	}
	if err := execute(server, "CREATE DATABASE "+template); err != nil {
		return nil, err
	}
	return server, migrate(ctx, server.DatabaseURL(template))
}

func migrate(ctx context.Context, url string) error {
	db, err := models.Open(ctx, url)
	if err != nil {
		return err
	}
	defer db.Close()
	return db.Migrate(ctx)
}

func execute(server *localdb.Server, statement string) error {
	ctx := context.Background()
	conn, err := pgconn.Connect(ctx, server.URL())
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	return conn.Exec(ctx, statement).Close()
}
