//go:build chaos

package e2e

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
)

var newestPostgres = flag.String("newest-postgres", "", "the `folder` of the newest PostgreSQL's programs")

func TestRealBroadcastMovesToTheNewestPostgreSQLHalfSent(t *testing.T) {
	t.Parallel()
	version, err := exec.CommandContext(t.Context(), filepath.Join(*newestPostgres, "postgres"), "--version").Output()
	require.NoError(t, err, "run it with `make chaos`")
	newest := "PostgreSQL " + regexp.MustCompile(`\d+`).FindString(string(version)) + ","
	withNewest := "PATH=" + *newestPostgres + ":" + os.Getenv("PATH")

	site := newSiteOn(t, "", "SLUICE_DATA_DIR="+openDir(t))
	server := site.serve()
	news := site.openChannel(server, fast(200))
	id := news.prepareSlow(notice, 5)
	news.api.launch(id)
	news.api.awaitCount(id, "sent", 2)
	server.stop()
	require.Equal(t, site.output("doctor"), site.with(withNewest).output("doctor"), "data stays with the version that made it")

	moved := site.twinOn("")
	moved.shell = moved.with("SLUICE_DATA_DIR="+openDir(t), withNewest)
	moved.output("restore", site.backUp())
	moved.output("go-live", "--ran-on=no")
	require.Contains(t, moved.output("doctor"), newest)
	news = news.through(moved.serve())
	news.finishFast(id)
	news.requireOneCopyEach(id, notice)
}
