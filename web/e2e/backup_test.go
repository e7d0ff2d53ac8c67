package e2e

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
	"example.com/sluice/web/localdb/dbtest"
)

func TestBackupOfARunningServerMovesToTheManagedDatabase(t *testing.T) {
	t.Parallel()
	site := newSite(t, "TZ=UTC")
	made := site.furnish(site.serve())
	site.requireFurnished()
	file := filepath.Join(t.TempDir(), "sluice.zip")
	site.output("backup", file)
	require.Contains(t, site.run("backup", file).stderr, "replaces nothing")
	require.Contains(t, site.run("restore", file).stderr, "not empty")

	info, err := os.Stat(file)
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o600), info.Mode().Perm())
	archive, err := zip.OpenReader(file)
	require.NoError(t, err)
	defer archive.Close()
	for _, entry := range archive.File {
		body, err := fs.ReadFile(archive, entry.Name)
		require.NoError(t, err)
		for _, secret := range []string{made.SecretKey, made.BotToken, made.APIToken, made.Password} {
			require.NotContains(t, string(body), secret, entry.Name)
		}
	}

	moved := newSiteOn(t, "", "SLUICE_DATA_DIR="+openDir(t))
	require.Contains(t, moved.output("restore", file), "on standby")
	moved.output("go-live", "--ran-on=no")
	moved.requireWholeAndSending(made)
}

func TestRestoredServerRepeatsNothingThatWasSentAfterTheBackup(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	news := site.openChannel(server, channelSpec{subscribers: 20, settings: botSettings{Rate: 8}})
	id := news.prepare("Spring sale")
	release := make(chan struct{})
	news.bot.Script(simulator.Rule{Fault: simulator.Fault{}.HeldUntil(release)})
	news.api.launch(id)
	news.api.awaitCount(id, "sending", 8) // Every worker.
	file := filepath.Join(t.TempDir(), "sluice.zip")
	require.NoError(t, os.WriteFile(file, []byte(site.output("backup", "-")), 0o600))
	close(release)
	news.api.awaitStatus(id, "completed")
	server.stop()

	restored := site.with("SLUICE_DATABASE_URL=" + dbtest.EmptyURL(t))
	restored.output("restore", file)
	news = news.through(restored.serve())
	b := news.api.broadcast(id)
	require.Equal(t, "paused", b.Status)
	require.Equal(t, []int{8, 12}, []int{b.Counts["unknown"], b.Counts["pending"]})
	require.Contains(t, string(news.api.get(broadcastPath(id)).body), `"restored"`)

	restored.run("go-live")
	require.Equal(t, 20, news.resumeToEnd(id).Counts["unknown"])
	news.requireNoDuplicate("Spring sale")
	require.Contains(t, string(news.api.get(broadcastPath(id)+"/recall").body), `"without_message_id":20`)
}

func TestCheckingABackupFindsDamageAndChangesNothing(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	site.token("admin")
	file, dir := site.backUp(), filepath.Join(t.TempDir(), "unused")
	checker := site.with("SLUICE_DATABASE_URL=", "SLUICE_DATA_DIR="+dir)
	require.Contains(t, checker.output("restore", "--check", file), "is whole")
	require.NoDirExists(t, dir)

	archive, err := zip.OpenReader(file)
	require.NoError(t, err)
	defer archive.Close()
	tokens := archive.File[slices.IndexFunc(archive.File, func(f *zip.File) bool { return f.Name == "tables/api_tokens.tsv" })]
	at, err := tokens.DataOffset()
	require.NoError(t, err)
	body, err := os.ReadFile(file)
	require.NoError(t, err)
	body[at+int64(tokens.CompressedSize64)/2]++
	require.NoError(t, os.WriteFile(file, body, 0o600))
	got := checker.run("restore", "--check", file)
	require.Equal(t, 1, got.exitCode)
	require.Contains(t, got.stderr, "api_tokens is damaged")
}

func TestFailedBackupLeavesNoFile(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	got := newSiteOn(t, dbtest.EmptyURL(t)).run("backup", filepath.Join(dir, "sluice.zip"))
	require.Equal(t, 1, got.exitCode)
	require.Contains(t, got.stderr, "holds no Sluice data")
	files, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Empty(t, files)
}
