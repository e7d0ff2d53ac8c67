package e2e

import (
	"archive/zip"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

func requireNoFiles(t *testing.T, dir string) {
	t.Helper()
	files, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Empty(t, files)
}

func TestInterruptedBackupLeavesNothing(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGHUP, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			site, dir := newSite(t), t.TempDir()
			database := site.backstage()
			release := database.obstruct(`LOCK TABLE users`)
			backup := site.spawn("backup", filepath.Join(dir, "killed.zip"))
			database.awaitObstructed("COPY")

			backup.signal(signal)
			require.NotZero(t, backup.wait())
			release()

			// Where a file cannot be nameless, it is the next backup that sweeps.
			next := filepath.Join(dir, "next.zip")
			site.output("backup", next)
			require.NoError(t, os.Remove(next))
			requireNoFiles(t, dir)
		})
	}
}

func TestOfTwoBackupsToOneNameTheSecondFails(t *testing.T) {
	t.Parallel()
	site, file := newSite(t), filepath.Join(t.TempDir(), "sluice.zip")
	database := site.backstage()
	release := database.obstruct(`LOCK TABLE users`)
	first, second := site.spawn("backup", file), site.spawn("backup", file)
	waitFor(t, "both backups to be under way", func() bool {
		return query[int](database, `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`) == 2
	})
	release()

	require.ElementsMatch(t, []int{0, 1}, []int{first.wait(), second.wait()})
	require.Contains(t, first.log()+second.log(), "replaces nothing")
	archive, err := zip.OpenReader(file)
	require.NoError(t, err)
	require.NoError(t, archive.Close())
}

// beginUpload sends the start of a file and so many megabytes of rows, and then stalls.
func beginUpload(t *testing.T, client *http.Client, address string, header http.Header, start string, megabytes int) {
	t.Helper()
	body, rows := io.Pipe()
	t.Cleanup(func() { rows.Close() })
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, address, io.MultiReader(strings.NewReader(start), body))
	require.NoError(t, err)
	request.Header = header
	go func() {
		if response, err := client.Do(request); err == nil {
			response.Body.Close()
		}
	}()
	const row = "5100000011,Made-up subscriber 1\n"
	_, err = io.WriteString(rows, strings.Repeat(row, megabytes<<20/len(row)))
	require.NoError(t, err)
}

func TestKillDuringAnUploadLeavesNothing(t *testing.T) {
	t.Parallel()
	temporary := t.TempDir()
	site := newSite(t, "TMPDIR="+temporary)
	server, database := site.serve(), site.backstage()
	news, admin := site.openChannel(server, channelSpec{}), server.newAdmin("made-up")
	imports := fmt.Sprintf("/bots/%d/imports", news.botID)
	chunks := func() int { return query[int](database, `SELECT count(*) FROM blob_chunks`) }

	// More than the sockets hold, so the server has taken much of it.
	beginUpload(t, admin.client, server.url+imports, http.Header{"Content-Type": {"multipart/form-data; boundary=b"}},
		"--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a.csv\"\r\n\r\n", 48)
	beginUpload(t, httpClient, server.url+"/api/v1"+imports+"?topic=news&consent=Made+up", http.Header{"Authorization": {"Bearer " + news.api.token}},
		"chat_id,first_name\n", 1)
	waitFor(t, "part of the file to be stored", func() bool { return chunks() > 0 })
	server.kill()

	requireNoFiles(t, temporary)
	database.exec(`UPDATE blobs SET leased_until = now()`)
	server.start()
	waitFor(t, "the part to be swept", func() bool { return chunks() == 0 })
}

func TestHangupStopsAServerCleanlyExceptUnderNohup(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	server.signal(syscall.SIGHUP)
	require.Zero(t, server.wait())

	binary, err := builtBinary()
	require.NoError(t, err)
	site.binary = "nohup"
	spared := site.spawn(binary, "serve")
	address := spared.awaitOutput(`listening on (\S+)\n`)
	spared.signal(syscall.SIGHUP)
	site.binary = ""
	fetch(t, http.MethodGet, address+"/api/v1/me", nil, "Authorization", "Bearer "+site.token("support")).ok()
	spared.stop()
}
