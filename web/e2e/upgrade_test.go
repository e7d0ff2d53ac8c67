package e2e

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/web/localdb/dbtest"
)

const releasesDir = "testdata/releases"

var releaseToStore = flag.String("store-release", "", "first store a database of this code under this name, for `make upgrade-dump`")

func TestStoredReleasesAreMigratedWholeAndCanSend(t *testing.T) {
	t.Parallel()
	if *releaseToStore != "" {
		storeRelease(t, filepath.Join(releasesDir, *releaseToStore))
	}
	dumps, err := filepath.Glob(filepath.Join(releasesDir, "*.sql"))
	require.NoError(t, err)
	require.NotEmpty(t, dumps)

	for _, dump := range dumps {
		release := strings.TrimSuffix(dump, ".sql")
		t.Run(filepath.Base(release), func(t *testing.T) {
			t.Parallel()
			site := newSiteAtRelease(t, filepath.Base(release))
			site.token("support") // Any such command migrates.
			require.Equal(t, query[[]string](newSite(t).backstage(), describeSchema), query[[]string](site.backstage(), describeSchema),
				"an upgraded database differs from a new one: add a migration in place of editing a released one")
			require.Zero(t, query[int](site.backstage(), miscountedSubscribers))

			site.requireWholeAndSending(storedSample(t, release))
		})
		t.Run(filepath.Base(release)+" backup", func(t *testing.T) {
			t.Parallel()
			made := storedSample(t, release)
			file, err := filepath.Abs(release + ".zip")
			require.NoError(t, err)
			site := newSiteOn(t, dbtest.EmptyURL(t), "SLUICE_SECRET_KEY="+made.SecretKey)
			require.Contains(t, site.output("restore", "--check", file), "is whole")
			site.output("restore", file)
			site.output("go-live", "--ran-on=no")
			require.Zero(t, query[int](site.backstage(), miscountedSubscribers))
			site.requireWholeAndSending(made)
		})
	}
}

// newSiteAtRelease has the database that a release stored, not yet migrated.
func newSiteAtRelease(t *testing.T, release string) site {
	t.Helper()
	site := newSiteOn(t, dbtest.EmptyURL(t))
	site.loadRelease(release)
	return site
}

func (s site) loadRelease(release string) {
	s.t.Helper()
	statements, err := os.ReadFile(filepath.Join(releasesDir, release+".sql"))
	require.NoError(s.t, err)
	s.backstage().exec(string(statements)) // This leaves its connection with no search path.
}

func storedSample(t *testing.T, release string) (made sample) {
	t.Helper()
	described, err := os.ReadFile(release + ".json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(described, &made))
	return made
}

// miscountedSubscribers counts the chats and the totals that differ from what the subscriptions say.
const miscountedSubscribers = `
	SELECT (
		SELECT count(*) FROM subscribers s WHERE ARRAY(SELECT unnest(topic_ids) ORDER BY 1) <>
			ARRAY(SELECT topic_id FROM subscriptions WHERE subscriber_id = s.id AND active ORDER BY 1)
	) + count(*) FROM (
		SELECT FROM (
			SELECT bot_id, status, n FROM subscriber_counts UNION ALL SELECT bot_id, status, n FROM subscriber_count_changes
			UNION ALL SELECT bot_id, subscriber_status_detail(reach, topic_ids, had_topic, choices), -1 FROM subscribers
		) tallies GROUP BY bot_id, status HAVING sum(n) <> 0
	) totals`

const describeSchema = `
	SELECT concat_ws(' ', table_name, column_name, data_type, is_nullable, column_default) FROM information_schema.columns WHERE table_schema = 'public'
	UNION ALL SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'
	UNION ALL SELECT conname FROM pg_constraint WHERE connamespace = 'public'::regnamespace AND contype <> 'n'
	UNION ALL SELECT proname || prosrc FROM pg_proc WHERE pronamespace = 'public'::regnamespace
	UNION ALL SELECT tgname FROM pg_trigger WHERE NOT tgisinternal
	ORDER BY 1`

// Commands for psql, and settings that only some versions of PostgreSQL know.
var notPortable = regexp.MustCompile(`(?m)^(\\(un)?restrict .*|SET transaction_timeout .*|--.*)\n+`)

func storeRelease(t *testing.T, release string) {
	t.Helper()
	site := newSite(t, "TZ=UTC")
	server := site.serve()
	described, err := json.MarshalIndent(site.furnish(server), "", "  ")
	require.NoError(t, err)
	server.stop()
	// A running server soon empties retimings and pending_events, so their rows are made now.
	site.backstage().exec(`INSERT INTO retimings (broadcast_id, onward, position) SELECT id, true, 0 FROM broadcasts WHERE status = 'paused'`)
	site.backstage().exec(`
		INSERT INTO pending_events (reader, kind, bot_id, broadcast_id, facts)
		SELECT 'alerts', 'broadcast.finished', bot_id, id, jsonb_build_object('name', name) FROM broadcasts WHERE status = 'completed'`)

	require.NoError(t, os.MkdirAll(releasesDir, 0o755))
	require.NoError(t, os.WriteFile(release+".zip", []byte(site.output("backup", "-")), 0o644))

	// Loaded elsewhere, the dump must pass for a database that is upgraded in place, and not for a copy.
	site.backstage().exec(`UPDATE installation SET identity = NULL`)
	dump := exec.CommandContext(t.Context(), "pg_dump", "--rows-per-insert=100", "--no-owner", "--no-privileges", site.databaseURL)
	dump.Stderr = t.Output()
	statements, err := dump.Output()
	require.NoError(t, err)
	heading := "-- Made-up data, written by `make upgrade-dump`. Never edit it.\n\n"
	require.NoError(t, os.WriteFile(release+".sql", append([]byte(heading), notPortable.ReplaceAll(statements, nil)...), 0o644))
	require.NoError(t, os.WriteFile(release+".json", append(described, '\n'), 0o644))
}

func TestOlderBinaryRefusesANewerSchema(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	database := site.backstage()
	database.exec(`INSERT INTO sluice_db_version (version_id, is_applied) VALUES (99999, true)`)

	for _, command := range [][]string{{"serve"}, {"token", "create", "--name", "n", "--role", "admin"}, {"backup", "-"}, {"doctor"}} {
		got := site.run(command...)
		require.Equal(t, 1, got.exitCode, command)
		require.Contains(t, got.stdout+got.stderr, "schema version 99999", command)
		require.Contains(t, got.stdout+got.stderr, "run the newer release", command)
	}
	require.Zero(t, query[int](database, `SELECT (SELECT count(*) FROM setup_links) + (SELECT count(*) FROM api_tokens)`))
}
