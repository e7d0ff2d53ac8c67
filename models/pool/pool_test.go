package pool_test

import (
	"context"
	"database/sql"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/pool"
	"example.com/sluice/web/localdb/dbtest"
)

var everyShare = []pool.Share{pool.Requests, pool.Sending, pool.Intake, pool.Chores, pool.Readiness}

func tryOpen(t *testing.T, url string) (*pool.Pool, error) {
	t.Helper()
	p, err := pool.Open(t.Context(), url, func(*pgconn.PgError) bool { return true })
	if err == nil {
		t.Cleanup(p.Close)
	}
	return p, err
}

func open(t *testing.T, url string) *pool.Pool {
	t.Helper()
	p, err := tryOpen(t, url)
	require.NoError(t, err)
	return p
}

// patient ends a wait that only a fault would make long.
func patient(t *testing.T) context.Context {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	t.Cleanup(cancel)
	return ctx
}

// takeAll holds every connection that a share can get.
func takeAll(t *testing.T, p *pool.Pool, share pool.Share) (held []*sql.Conn) {
	t.Helper()
	for p.HasRoom(share) {
		conn, err := p.SQL().Conn(pool.For(patient(t), share))
		require.NoError(t, err)
		t.Cleanup(func() { _ = conn.Close() })
		held = append(held, conn)
	}
	return held
}

func TestNoShareCanTakeTheConnectionsOfAnother(t *testing.T) {
	t.Parallel()
	p := open(t, dbtest.URL(t)+"&pool_max_conns=10")
	for _, greedy := range everyShare {
		held := takeAll(t, p, greedy)
		brief, cancel := context.WithTimeout(pool.For(t.Context(), greedy), 10*time.Millisecond)
		require.ErrorContains(t, p.SQL().PingContext(brief), "wait for a free connection")
		cancel()
		for _, other := range everyShare {
			if other != greedy {
				require.NoError(t, p.SQL().PingContext(pool.For(patient(t), other)), "share %d beside %d", other, greedy)
			}
		}
		for _, conn := range held {
			require.NoError(t, conn.Close())
		}
	}
}

func TestAProcessOpensAsManyConnectionsAsItsURLSays(t *testing.T) {
	t.Parallel()
	for query, want := range map[string]int{"": 16, "&pool_max_conns=10": 10, "&pool_max_conns=23": 23} {
		p := open(t, dbtest.URL(t)+query)
		var held []*sql.Conn
		for _, share := range everyShare {
			held = append(held, takeAll(t, p, share)...)
		}
		const heldSessions = 2
		assert.Len(t, held, want-heldSessions)
		assert.Equal(t, want, p.Max())

		// Work without a share is held to the limit too.
		brief, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		require.ErrorIs(t, p.SQL().PingContext(brief), context.DeadlineExceeded)
		cancel()
	}
}

func TestTooFewConnectionsAreRefusedWithTheLeast(t *testing.T) {
	t.Parallel()
	_, err := tryOpen(t, dbtest.URL(t)+"&pool_max_conns=9")
	require.ErrorContains(t, err, "needs at least 10")
}

func TestTheDefaultsOfADatabaseAreOverridden(t *testing.T) {
	t.Parallel()
	settings := []struct{ name, hostile, want string }{
		{"default_transaction_isolation", "repeatable read", "read committed"},
		{"statement_timeout", "20s", "0"},
		{"lock_timeout", "1ms", "0"},
		{"idle_in_transaction_session_timeout", "10s", "30s"},
		{"synchronous_commit", "off", "local"},
		{"max_parallel_workers_per_gather", "8", "0"},
		{"jit", "on", "off"},
		{"TimeZone", "Pacific/Chatham", "UTC"},
		{"DateStyle", "German, DMY", "ISO, MDY"},
		{"IntervalStyle", "sql_standard", "postgres"},
		{"client_encoding", "LATIN1", "UTF8"},
		{"standard_conforming_strings", "off", "on"},
		{"extra_float_digits", "-10", "1"},
		{"array_nulls", "off", "on"},
		{"idle_session_timeout", "20s", "0"},
	}
	url := dbtest.URL(t)
	admin := open(t, url).SQL()
	var database string
	require.NoError(t, admin.QueryRowContext(t.Context(), `SELECT current_database()`).Scan(&database))
	for _, s := range settings {
		_, err := admin.ExecContext(t.Context(), fmt.Sprintf(`ALTER DATABASE %s SET %s = '%s'`, database, s.name, s.hostile))
		require.NoError(t, err)
	}

	p := open(t, url)
	session, err := p.HoldSession(t.Context(), 0)
	require.NoError(t, err)
	defer session.Close(t.Context())
	for _, s := range settings {
		var pooled, held string
		require.NoError(t, p.SQL().QueryRowContext(t.Context(), `SELECT current_setting($1)`, s.name).Scan(&pooled))
		require.NoError(t, session.QueryRow(t.Context(), `SELECT current_setting($1)`, s.name).Scan(&held))
		assert.Equal(t, []string{s.want, s.want}, []string{pooled, held}, s.name)
	}
}

func TestTheServerStopsAStatementWhoseCallerHasGone(t *testing.T) {
	t.Parallel()
	p := open(t, dbtest.URL(t))
	sleeping := func() (found bool) {
		err := p.SQL().QueryRowContext(t.Context(), `SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep')`).Scan(&found)
		assert.NoError(t, err)
		return found
	}
	ctx, leave := context.WithCancel(t.Context())
	go func() { _, _ = p.SQL().ExecContext(ctx, `SELECT pg_sleep(600)`) }()
	require.Eventually(t, sleeping, time.Minute, 5*time.Millisecond)
	leave()
	require.Eventually(t, func() bool { return !sleeping() }, time.Minute, 5*time.Millisecond)
}

func TestIdleConnectionsThatDiedInSilenceAreReplaced(t *testing.T) {
	t.Parallel()
	proxy := dbtest.NewProxy(t, dbtest.URL(t), 0)
	p := open(t, proxy.URL()+"&pool_ping_timeout=200ms")
	held := takeAll(t, p, pool.Requests)
	// The proxy's connections stay dead once they have lost bytes. A lone Flush asks for no answer.
	proxy.SetSilent(true)
	for _, conn := range held {
		require.NoError(t, conn.Raw(func(driverConn any) error {
			_, err := models.PgxConn(driverConn).PgConn().Conn().Write([]byte{'H', 0, 0, 0, 4})
			return err
		}))
		require.NoError(t, conn.Close())
	}
	time.Sleep(pool.PingAfter) // Only time makes a connection idle.
	proxy.SetSilent(false)

	require.NoError(t, p.SQL().PingContext(patient(t)))
	for _, conn := range takeAll(t, p, pool.Requests) {
		require.NoError(t, conn.PingContext(patient(t)))
	}
}

func TestEverythingMovesToTheSecondHostWhenTheFirstGoesSilent(t *testing.T) {
	t.Parallel()
	url, first := dbtest.TwoHosts(t, dbtest.URL(t))
	p := open(t, url+"&connect_timeout=2")
	session, err := p.HoldSession(t.Context(), 0)
	require.NoError(t, err)
	defer session.Close(t.Context())
	pooled, err := p.SQL().Conn(t.Context())
	require.NoError(t, err)
	defer pooled.Close()

	first.SetSilent(true)
	var stuck sync.WaitGroup
	ctx := patient(t)
	stuck.Go(func() { assert.Error(t, pooled.PingContext(ctx)) })
	stuck.Go(func() {
		_, err := session.WaitForNotification(ctx)
		assert.Error(t, err)
	})
	require.NoError(t, p.SQL().PingContext(ctx))
	stuck.Wait()
	require.NoError(t, ctx.Err(), "those on the silent host waited for their own deadline")

	// New connections begin with the host that works.
	first.SetSilent(false)
	before := first.RoundTrips()
	again, err := p.HoldSession(ctx, 0)
	require.NoError(t, err)
	require.NoError(t, again.Close(ctx))
	require.Equal(t, before, first.RoundTrips())
}
