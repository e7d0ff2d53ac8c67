package dbtest

import (
	"bytes"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/web/localdb"
)

// Dumped returns the address of a fresh database, loaded with a pg_dump of another.
func Dumped(t testing.TB, sourceURL string) string {
	t.Helper()
	copyURL := EmptyURL(t)
	dump := run(t, program(t, sourceURL, "pg_dump", "--no-owner", sourceURL))
	load := program(t, sourceURL, "psql", "--quiet", "--set=ON_ERROR_STOP=1", "--single-transaction", "--file=-", copyURL)
	load.Stdin = bytes.NewReader(dump)
	run(t, load)
	return copyURL
}

// Replica starts a server that streams from s.
func (s *Server) Replica() *Server {
	s.t.Helper()
	dir := s.t.TempDir()
	data := localdb.ClusterDir(dir)
	run(s.t, program(s.t, s.URL(), "pg_basebackup", "--dbname", s.URL(), "--pgdata", data, "--write-recovery-conf", "--checkpoint=fast", "--no-sync"))

	// It takes the same password, and under root its files go to the same account.
	home := filepath.Dir(s.server.DataDir())
	run(s.t, exec.CommandContext(s.t.Context(), "cp", filepath.Join(filepath.Dir(home), "postgres.password"), dir)) //nolint:gosec // The paths are the test's own.
	require.NoError(s.t, os.Chmod(filepath.Dir(data), 0o700))                                                       //nolint:gosec // It is a folder.
	if os.Geteuid() == 0 {
		run(s.t, exec.CommandContext(s.t.Context(), "chown", "-R", "--reference", home, filepath.Dir(data)))
	}
	server, err := localdb.Start(s.t.Context(), dir)
	require.NoError(s.t, err)
	s.t.Cleanup(func() { require.NoError(s.t, server.Close()) })
	return &Server{t: s.t, server: server}
}

// FailoverURL is the address of whichever of s and its replica can be written to.
func (s *Server) FailoverURL(replica *Server) string {
	s.t.Helper()
	address, err := url.Parse(s.URL())
	require.NoError(s.t, err)
	other, err := url.Parse(replica.URL())
	require.NoError(s.t, err)
	query := address.Query()
	query.Set("host", query.Get("host")+","+other.Query().Get("host"))
	query.Set("target_session_attrs", "read-write")
	address.RawQuery = query.Encode()
	return address.String()
}

// program takes one of PostgreSQL's programs from beside the server: they are often not on PATH.
func program(t testing.TB, serverURL, name string, args ...string) *exec.Cmd {
	t.Helper()
	var bin string
	require.NoError(t, Open(t, serverURL).With(t.Context()).Raw(`SELECT setting FROM pg_config WHERE name = 'BINDIR'`).Scan(&bin).Error)
	return exec.CommandContext(t.Context(), filepath.Join(bin, name), args...) //nolint:gosec // The server is the test's own.
}

func run(t testing.TB, cmd *exec.Cmd) []byte {
	t.Helper()
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	output, err := cmd.Output()
	require.NoError(t, err, "%s: %s", filepath.Base(cmd.Path), &complaints)
	return output
}
