package dbtest

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/web/localdb"
)

// Server is a PostgreSQL that one test has to itself. It keeps the settings
// of production, fsync among them, so it also suits benchmarks.
type Server struct {
	t      testing.TB
	server *localdb.Server
}

// NewServer starts a private server with a migrated database. That takes a
// second or two: use New unless the test must crash its database.
func NewServer(t testing.TB) *Server {
	t.Helper()
	server, err := localdb.Start(t.Context(), t.TempDir())
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, server.Close()) })
	require.NoError(t, migrate(t.Context(), server.URL()))
	return &Server{t: t, server: server}
}

// URL is the database's address, before and after a crash.
func (s *Server) URL() string { return s.server.URL() }

// Crash ends the server at once: connections are cut, no checkpoint is
// written, and the next start has to recover from the log.
func (s *Server) Crash() {
	s.t.Helper()
	pidFile := filepath.Join(s.server.DataDir(), "postmaster.pid")
	content, err := os.ReadFile(pidFile)
	require.NoError(s.t, err)
	firstLine, _, _ := bytes.Cut(content, []byte("\n"))
	pid, err := strconv.Atoi(string(firstLine))
	require.NoError(s.t, err)

	require.NoError(s.t, syscall.Kill(pid, syscall.SIGQUIT))
	require.Eventually(s.t, func() bool {
		_, err := os.Stat(pidFile)
		return err != nil
	}, time.Minute, 5*time.Millisecond, "PostgreSQL outlived its crash")
}

// Restart brings the server back, and returns once it takes connections.
func (s *Server) Restart() {
	s.t.Helper()
	require.NoError(s.t, s.server.Revive(s.t.Context()))
}
