package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

const otherSecretKey = "another made-up key, long enough to pass"

// stopForGood also waits until the database has seen the server go.
func (s site) stopForGood(server *server) {
	s.t.Helper()
	server.stop()
	database := s.backstage()
	waitFor(s.t, "the server's connections to end", func() bool {
		return query[int](database, `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN%'`) == 0
	})
}

func TestWrongKeyStopsTheStartAndDestroysNothing(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	news := site.openChannel(server, channelSpec{})
	site.stopForGood(server)

	wrong := site.with("SLUICE_SECRET_KEY="+otherSecretKey, "SLUICE_NEW_SECRET_KEY=a third made-up key, long enough to pass")
	for _, command := range [][]string{{"serve"}, {"key", "rotate"}} {
		got := wrong.run(command...)
		require.Equal(t, 1, got.exitCode)
		require.Contains(t, got.stderr, "wrong secret key")
		require.Contains(t, got.stderr, "SLUICE_SECRET_KEY")
		require.NotContains(t, got.stderr, otherSecretKey)
		require.Empty(t, got.stdout)
	}
	server.start()
	news.prepare("The right key still opens the token")
	server.stop()

	server = wrong.with("SLUICE_KEY_LOST=true").serve()
	news.through(server).api.put(fmt.Sprintf("/bots/%d/token", news.botID), object{"token": news.bot.Token()}).ok()
	server.stop()
	news.through(wrong.serve()).prepare("The token was entered again")
}

func TestRotationMovesTheTokensToAGivenKey(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	news := site.openChannel(server, channelSpec{})
	news.prepare("Under the old key")
	rotation := site.with("SLUICE_NEW_SECRET_KEY=" + otherSecretKey)
	require.Contains(t, rotation.run("key", "rotate").stderr, "stop every server first")
	site.stopForGood(server)
	require.Contains(t, site.run("key", "rotate").stderr, "SLUICE_NEW_SECRET_KEY")
	require.Contains(t, site.with("SLUICE_NEW_SECRET_KEY=short").run("key", "rotate").stderr, "32 or more")

	require.Contains(t, rotation.output("key", "rotate"), "under the new key: 1.")
	require.Contains(t, rotation.output("key", "rotate"), "under the new key: 0.")
	require.Contains(t, site.run("serve").stderr, "wrong secret key")
	news.through(site.with("SLUICE_SECRET_KEY=" + otherSecretKey).serve()).prepare("Under the new key")
}

func TestRotationReplacesAGeneratedKeyAndKeepsTheOldOne(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	site := newSite(t, "SLUICE_SECRET_KEY=", "SLUICE_DATA_DIR="+dir)
	server := site.serve()
	news := site.openChannel(server, channelSpec{})
	site.stopForGood(server)
	read := func(pattern string) string {
		paths, err := filepath.Glob(filepath.Join(dir, pattern))
		require.NoError(t, err)
		require.NotEmpty(t, paths, pattern)
		key, err := os.ReadFile(paths[0])
		require.NoError(t, err)
		return string(key)
	}
	old := read("secret.key")

	site.output("key", "rotate")
	require.NotEqual(t, old, read("secret.key"))
	require.Equal(t, old, read("secret.key.until-*"))

	// This is what a rotation leaves if it dies just after its commit.
	require.NoError(t, os.Rename(filepath.Join(dir, "secret.key"), filepath.Join(dir, "secret.key.next")))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "secret.key"), []byte(old), 0o600))
	require.Contains(t, site.run("serve").stderr, "wrong secret key")
	site.output("key", "rotate")
	server.start()
	news.prepare("Under the new key")
}
