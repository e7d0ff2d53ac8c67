package e2e

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/require"
)

// connect tries a password at the socket of the installation's running PostgreSQL.
func (m managed) connect(password string) error {
	m.t.Helper()
	pidFile, err := os.ReadFile(m.pidFile())
	require.NoError(m.t, err)
	socketDir := strings.Split(string(pidFile), "\n")[4]
	conn, err := pgconn.Connect(m.t.Context(), fmt.Sprintf("postgres://sluice:%s@/postgres?port=5432&host=%s", password, url.QueryEscape(socketDir)))
	if err != nil {
		return err
	}
	return conn.Close(m.t.Context())
}

func TestManagedDatabaseAsksForItsPassword(t *testing.T) {
	t.Parallel()
	m := newManaged(t, openDir(t))
	file := filepath.Join(m.dataDir, "postgres.password")
	server, token := m.serve(), m.token("admin")
	requireGuarded := func() (password string) {
		t.Helper()
		require.ErrorContains(t, m.connect(""), "password authentication failed")
		stored, err := os.ReadFile(file)
		require.NoError(t, err)
		password = strings.TrimSpace(string(stored))
		require.NoError(t, m.connect(password))
		requireKnows(server, token)
		return password
	}
	first := requireGuarded()
	info, err := os.Stat(file)
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o600), info.Mode().Perm())

	// A directory of v0.1 has no password, and trusts everyone.
	server.stop()
	require.NoError(t, os.Remove(file))
	require.NoError(t, os.WriteFile(filepath.Join(m.dataDir, "postgres/data/pg_hba.conf"), []byte("local all all trust\n"), 0o600))
	server.start()
	second := requireGuarded()
	require.Error(t, m.connect(first))

	// A file that is lost costs a restart, and no data.
	require.NoError(t, os.Remove(file))
	require.Contains(t, m.run("backup", "-").stderr, "stop every Sluice process")
	server.restart()
	third := requireGuarded()

	postgresLog, err := os.ReadFile(filepath.Join(m.dataDir, "postgres.log"))
	require.NoError(t, err)
	for _, password := range []string{first, second, third} {
		require.NotContains(t, server.wholeLog()+string(postgresLog), password)
	}
	server.stop()
}
