package pool_test

import (
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/pool"
	"example.com/sluice/web/localdb/dbtest"
)

func TestPgBouncerInSessionModeServesEveryConnectionAsItComes(t *testing.T) {
	t.Parallel()
	p := open(t, dbtest.PgBouncer(t, dbtest.URL(t)))
	for _, share := range everyShare {
		takeAll(t, p, share)
	}
	for range 2 {
		session, err := p.HoldSession(t.Context(), 0)
		require.NoError(t, err)
		t.Cleanup(func() { _ = session.Close(t.Context()) })
	}
	require.False(t, p.HasRoom(pool.Requests))
}

func TestAPoolerThatSharesSessionsIsRefusedWithTheWayOut(t *testing.T) {
	t.Parallel()
	for name, settings := range map[string][]string{
		"Transaction":    {"pool_mode = transaction"},
		"Statement":      {"pool_mode = statement"},
		"SessionsInTurn": {"pool_mode = transaction", "server_round_robin = 1"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			url := dbtest.PgBouncer(t, dbtest.URL(t), settings...)
			_, err := tryOpen(t, url)
			require.ErrorContains(t, err, "pool_mode = session")
			if name != "Statement" {
				leaveIdleSessions(t, url, 2)
				_, err = tryOpen(t, url)
				require.ErrorContains(t, err, "pool_mode = session")
			}
		})
	}
}

// leaveIdleSessions makes a pooler open n sessions, as its other clients would.
func leaveIdleSessions(t *testing.T, url string, n int) {
	t.Helper()
	var clients []*pgx.Conn
	for range n {
		client, err := pgx.Connect(t.Context(), url)
		require.NoError(t, err)
		_, err = client.Exec(t.Context(), `BEGIN`)
		require.NoError(t, err)
		clients = append(clients, client)
	}
	for _, client := range clients {
		_, err := client.Exec(t.Context(), `COMMIT`)
		require.NoError(t, err)
		require.NoError(t, client.Close(t.Context()))
	}
}
