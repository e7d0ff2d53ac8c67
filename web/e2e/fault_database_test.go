package e2e

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
	"example.com/sluice/web/localdb/dbtest"
)

func TestResultsAndAFloodWaitOutliveADatabaseCrash(t *testing.T) {
	t.Parallel()
	const answered, pool = 30, 100
	database := dbtest.NewServer(t)
	r := newRigAt(newSiteOn(t, database.URL()), polled(atRate(250, pool)))
	id := r.prepare(notice)
	// A pool's worth of answers, one of them a 429, arrives while the database is down.
	answer := make(chan struct{})
	r.bot.Script(
		simulator.Rule{Skip: answered + pool - 1, Times: 1, Fault: simulator.Flood(longWait).HeldUntil(answer)},
		simulator.Rule{Skip: answered, Times: pool - 1, Fault: simulator.Fault{}.HeldUntil(answer)},
	)
	calls := r.calls() + answered + pool
	r.api.launch(id)
	r.awaitCalls(calls)

	database.Crash()
	close(answer)
	const newcomer = 7
	r.bot.Write(simulator.Person{ID: newcomer}, "/status")
	r.server.awaitOutput("settle deliveries")
	r.server.awaitOutput("store a flood wait")
	require.Equal(t, http.StatusOK, fetch(t, http.MethodGet, r.server.url+"/healthz", nil).status)
	require.Equal(t, http.StatusServiceUnavailable, fetch(t, http.MethodGet, r.server.url+"/readyz", nil).status)
	require.Equal(t, 1, r.bot.PendingUpdates(), "an update was confirmed that could not be stored")

	database.Restart()
	r.stage = r.site.backstage()
	r.awaitDatabase(r.server)
	r.api.awaitGate(r.botID, "waiting")
	require.Equal(t, answered+pool-1, r.awaitNoCalls(id).Counts["sent"])
	require.Equal(t, calls, r.calls())

	r.stage.skipWait(r.channel)
	r.api.awaitStatus(id, "completed")
	r.requireOneCopyEach(id, notice)
	require.Len(t, r.awaitReplies(newcomer, 1), 1)
}

// awaitDatabase waits until a server answers the API again after a crash of its database.
func (c channel) awaitDatabase(server *server) {
	c.api.t.Helper()
	waitFor(c.api.t, "the server to reach its database", func() bool {
		return c.through(server).api.get(c.path("")).status == http.StatusOK
	})
}

func TestServerThatCommitsAsynchronouslyForgetsNoSendInACrash(t *testing.T) {
	t.Parallel()
	database := dbtest.NewServer(t)
	admin := dbtest.Open(t, database.URL()).With(t.Context())
	for _, statement := range []string{`ALTER SYSTEM SET synchronous_commit = off`, `ALTER SYSTEM SET wal_writer_delay = '10s'`, `SELECT pg_reload_conf()`} {
		require.NoError(t, admin.Exec(statement).Error)
	}
	r := newRigAt(newSiteOn(t, database.URL()), fast(5))
	id := r.prepare(notice)
	r.runToEnd(id)

	database.Crash()
	r.server.kill()
	database.Restart()
	require.Equal(t, 5, query[int](r.site.backstage(), `SELECT count(*) FROM deliveries WHERE kind = 'copy' AND status = 'sent'`))
}
