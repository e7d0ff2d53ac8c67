package dbtest_test

import (
	"context"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/require"

	"example.com/sluice/web/localdb/dbtest"
)

func TestProxyCountsRoundTripsAndCanGoSilent(t *testing.T) {
	t.Parallel()
	proxy := dbtest.NewProxy(t, dbtest.URL(t), time.Millisecond)
	conn, err := pgconn.Connect(t.Context(), proxy.URL())
	require.NoError(t, err)

	before := proxy.RoundTrips()
	require.NoError(t, conn.Exec(t.Context(), `SELECT 1; SELECT 2`).Close())
	require.NoError(t, conn.Ping(t.Context()))
	require.Equal(t, 2, proxy.RoundTrips()-before)

	proxy.SetSilent(true)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	require.ErrorIs(t, conn.Ping(ctx), context.DeadlineExceeded)
}
