package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/web/localdb/dbtest"
)

func TestDatabaseThatTakesNoWritesIsNamedAndSendingGoesOnAfterwards(t *testing.T) {
	t.Parallel()
	const (
		setReadOnly = `DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET default_transaction_read_only = on', current_database()); END $$;
			SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()`
		resetReadOnly = `DO $$ BEGIN EXECUTE format('ALTER DATABASE %I RESET ALL', current_database()); END $$`
		// A test cannot fill a real disk, so the tables that it writes raise PostgreSQL's error for one.
		fillDisk = `CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
			CREATE TRIGGER no_room BEFORE UPDATE ON deliveries EXECUTE FUNCTION no_room();
			CREATE TRIGGER no_room BEFORE INSERT ON broadcasts EXECUTE FUNCTION no_room()`
		freeDisk = `DROP FUNCTION no_room CASCADE`
	)
	for cause, outage := range map[string]struct{ begin, end, words string }{
		"read_only": {setReadOnly, resetReadOnly, "The database is read-only"},
		"disk_full": {fillDisk, freeDisk, "disk is full"},
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			site := newSite(t, "SLUICE_METRICS_TOKEN="+metricsToken)
			server, backstage := site.serve(), site.backstage()
			c, admin, unused := site.openChannel(server, channelSpec{subscribers: 45}), server.newAdmin("dana"), site.token("admin")
			id := c.prepare(notice)
			c.api.launch(id)
			c.api.awaitStatus(id, "running")
			metric := `sluice_database_refuses_writes{cause="` + cause + `"}`
			require.Zero(t, scrape(t, server)[metric])

			backstage.exec(outage.begin)
			waitFor(t, "the metric", func() bool { return scrape(t, server)[metric] == 1 })
			waitFor(t, "a token's first use to read", func() bool { return server.api(unused).get("/broadcasts").status == http.StatusOK })
			require.Contains(t, c.api.post("/broadcasts", c.draft("Another")).refused(http.StatusServiceUnavailable), outage.words)
			require.Contains(t, admin.page("/broadcasts").Find("main").Text(), outage.words)

			backstage.exec(outage.end)
			c.api.awaitStatus(id, "completed")
			c.requireOneCopyEach(id, notice)
		})
	}
}

func TestDatabaseThatWouldGiveWrongResultsIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	backup := newSite(t).backUp()
	for options, cause := range map[string]string{
		"ENCODING UTF8 LOCALE 'C'":      "locale, C,",
		"ENCODING SQL_ASCII LOCALE 'C'": "encoding is SQL_ASCII",
	} {
		site := newSiteOn(t, dbtest.EmptyURLWith(t, options))
		for _, command := range [][]string{{"serve"}, {"doctor"}, {"restore", backup}} {
			got := site.run(command...)
			require.Equal(t, 1, got.exitCode, command)
			require.Contains(t, got.stdout+got.stderr, cause, command)
			require.Contains(t, got.stdout+got.stderr, "createdb", command)
		}
		require.Empty(t, query[[]string](site.backstage(), `SELECT tablename FROM pg_tables WHERE schemaname = 'public'`))
	}
}

func TestStartOnAReadOnlyDatabaseGivesTheWayOut(t *testing.T) {
	t.Parallel()
	got := newSiteOn(t, dbtest.URL(t)+"&default_transaction_read_only=on").run("serve")
	require.Equal(t, 1, got.exitCode)
	require.Contains(t, got.stderr, "give the primary's address")
}

func TestMistypedDataDirectoryIsNamedAndNothingIsCreated(t *testing.T) {
	t.Parallel()
	parent := t.TempDir()
	m := newManaged(t, filepath.Join(parent, "mistyped"))
	for _, command := range [][]string{
		{"backup", filepath.Join(parent, "sluice.zip")}, {"go-live"}, {"key", "rotate"}, {"user", "reset-password", "--username", "dana"},
	} {
		got := m.run(command...)
		require.Equal(t, 1, got.exitCode, command)
		require.Contains(t, got.stderr, m.dataDir+" holds no database", command)
	}
	require.Contains(t, m.output("doctor"), m.dataDir+" holds none yet")
	left, err := os.ReadDir(parent)
	require.NoError(t, err)
	require.Empty(t, left)
}
