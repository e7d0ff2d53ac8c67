package dbtest

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/require"
)

const pgBouncerConfig = `
[databases]
* = host=%[1]s port=%[2]d

[pgbouncer]
unix_socket_dir = %[3]s
auth_type = scram-sha-256
auth_file = %[3]s/users
%[4]s
`

// PgBouncer puts the real one before a database until the test ends, and returns the address through it.
// It has its default settings but for those given, which read "pool_mode = transaction".
func PgBouncer(t testing.TB, databaseURL string, settings ...string) string {
	t.Helper()
	database, err := pgconn.ParseConfig(databaseURL)
	require.NoError(t, err)
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/pgbouncer")
	}
	require.NoError(t, err, "run .ci/need pgbouncer")

	// Its own folder has a path short enough for a socket, and can be given to another account.
	dir, err := os.MkdirTemp("", "sluice-pgbouncer-") //nolint:usetesting // See above.
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(dir)) })
	configFile, usersFile := filepath.Join(dir, "pgbouncer.ini"), filepath.Join(dir, "users")
	config := fmt.Sprintf(pgBouncerConfig, database.Host, database.Port, dir, strings.Join(settings, "\n"))
	require.NoError(t, os.WriteFile(configFile, []byte(config), 0o600))
	require.NoError(t, os.WriteFile(usersFile, fmt.Appendf(nil, "%q %q\n", database.User, database.Password), 0o600))

	pgbouncer := exec.CommandContext(t.Context(), program, configFile)
	pgbouncer.SysProcAttr = asOwnerOf(t, database.Host, dir, configFile, usersFile)
	require.NoError(t, pgbouncer.Start())
	t.Cleanup(func() { _ = pgbouncer.Wait() }) // The end of the test has killed it.
	require.Eventually(t, func() bool {
		socket, err := new(net.Dialer).DialContext(t.Context(), "unix", filepath.Join(dir, ".s.PGSQL.6432"))
		return err == nil && socket.Close() == nil
	}, time.Minute, 5*time.Millisecond, "PgBouncer does not listen")

	query := url.Values{"host": {dir}, "port": {"6432"}}
	address := url.URL{Scheme: "postgres", User: url.UserPassword(database.User, database.Password), Path: "/" + database.Database, RawQuery: query.Encode()}
	return address.String()
}

// asOwnerOf has a program run under the account of PostgreSQL, and gives it the files. PgBouncer too refuses to be root.
func asOwnerOf(t testing.TB, socketDir string, files ...string) *syscall.SysProcAttr {
	t.Helper()
	if os.Geteuid() != 0 {
		return nil
	}
	info, err := os.Stat(socketDir)
	require.NoError(t, err)
	owner := info.Sys().(*syscall.Stat_t)
	for _, file := range files {
		require.NoError(t, os.Chown(file, int(owner.Uid), int(owner.Gid)))
	}
	return &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: owner.Uid, Gid: owner.Gid}}
}
