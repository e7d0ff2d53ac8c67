package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
	"example.com/sluice/web/localdb/dbtest"
)

// managed is an installation with no database URL and no secret key.
type managed struct {
	shell
	dataDir string
}

func newManaged(t *testing.T, dataDir string) managed {
	return managed{shell: newShell(t, simulator.Start(t)).with("SLUICE_DATA_DIR=" + dataDir), dataDir: dataDir}
}

// openDir is a folder that any user may pass through, unlike t.TempDir.
func openDir(t *testing.T) string {
	t.Helper()
	dir, err := dbtest.ProcessDir()
	require.NoError(t, err)
	return dir
}

func (m managed) pidFile() string { return filepath.Join(m.dataDir, "postgres/data/postmaster.pid") }

func (m managed) postgresPID() int {
	m.t.Helper()
	content, err := os.ReadFile(m.pidFile())
	require.NoError(m.t, err)
	pid, err := strconv.Atoi(strings.Fields(string(content))[0])
	require.NoError(m.t, err)
	return pid
}

func (m managed) awaitPostgresGone() {
	m.t.Helper()
	waitFor(m.t, "PostgreSQL to stop", func() bool {
		_, err := os.Stat(m.pidFile())
		return err != nil
	})
}

// requireKnows proves that a server's database holds an admin's token.
func requireKnows(server *server, token string) {
	server.t.Helper()
	server.api(token).get("/tokens").ok()
	server.api(token + "x").get("/tokens").refused(http.StatusUnauthorized)
}

func TestManagedDatabaseKeepsItsDataThroughStopsAndKills(t *testing.T) {
	t.Parallel()
	tests := map[string]func(t *testing.T) managed{
		"InAnOrdinaryFolder": func(t *testing.T) managed { return newManaged(t, filepath.Join(openDir(t), "data")) },
		"BelowAPrivateFolderWithALongOddName": func(t *testing.T) managed {
			private := filepath.Join(openDir(t), "private")
			require.NoError(t, os.Mkdir(private, 0o700))
			t.Cleanup(func() {
				info, err := os.Stat(private)
				require.NoError(t, err)
				require.Equal(t, os.FileMode(0o700), info.Mode().Perm(), "the private folder was opened up")
			})
			return newManaged(t, filepath.Join(private, "my data, "+strings.Repeat("long", 30)))
		},
		"AsAnUnprivilegedUserInTheDefaultFolder": func(t *testing.T) managed {
			// Long enough that the socket does not fit in it.
			home := filepath.Join(openDir(t), strings.Repeat("home", 20))
			require.NoError(t, os.Mkdir(home, 0o700))
			m := managed{
				shell:   newShell(t, simulator.Start(t)).with("HOME="+home, "XDG_DATA_HOME="+home),
				dataDir: filepath.Join(home, "sluice"),
			}
			if os.Geteuid() == 0 {
				const nobody = 65534
				m.user = &syscall.Credential{Uid: nobody, Gid: nobody}
				require.NoError(t, os.Chown(home, nobody, nobody))
			}
			return m
		},
	}
	for name, setup := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := setup(t)
			beforeServing := m.token("admin")
			require.NoFileExists(t, m.pidFile(), "a command left PostgreSQL running")

			server := m.serve()
			whileServing := m.token("admin")
			requireKnows(server, beforeServing)

			server.kill()
			m.awaitPostgresGone()
			server.start()
			server.kill()
			server.start() // This time while PostgreSQL is still on its way down.
			requireKnows(server, whileServing)

			server.stop()
			require.NoFileExists(t, m.pidFile(), "the server left PostgreSQL running")
			server.start()
			requireKnows(server, whileServing)
			server.stop()
		})
	}
}

func TestServersThatStartTogetherShareOneManagedDatabase(t *testing.T) {
	t.Parallel()
	m := newManaged(t, openDir(t))

	command := m.spawn("token", "create", "--name", "early", "--role", "admin")
	servers := m.serveTogether(3)
	require.Zero(t, command.wait())
	token := strings.TrimSpace(command.stdout.String())
	postgres := m.postgresPID()

	// Whichever of them started PostgreSQL is among those that leave.
	servers = append(servers, m.serve())
	servers[0].stop()
	servers[1].kill()
	servers[2].stop()

	last := servers[3]
	requireKnows(last, token)
	require.Equal(t, postgres, m.postgresPID(), "PostgreSQL was restarted under a running server")
	last.stop()
	require.NoFileExists(t, m.pidFile())
}

func TestManagedDatabaseComesBackAfterItIsKilled(t *testing.T) {
	t.Parallel()
	m := newManaged(t, openDir(t))
	server := m.serve()
	token := m.token("admin")

	killed := m.postgresPID()
	require.NoError(t, syscall.Kill(killed, syscall.SIGKILL))

	server.awaitOutput("starting it again")
	waitFor(t, "the server to be ready", func() bool {
		return server.api(token).get("/tokens").status == http.StatusOK
	})
	require.NotEqual(t, killed, m.postgresPID())
	server.stop()
}

func TestDataOfAnotherPostgreSQLVersionIsNamedAndKept(t *testing.T) {
	t.Parallel()
	m := newManaged(t, openDir(t))
	version := filepath.Join(m.dataDir, "postgres/data/PG_VERSION")
	require.NoError(t, os.MkdirAll(filepath.Dir(version), 0o700))
	require.NoError(t, os.WriteFile(version, fmt.Appendln(nil, 99), 0o600))

	got := m.run("serve")
	require.NotZero(t, got.exitCode)
	require.Contains(t, got.stderr, "needs PostgreSQL 99")
	require.FileExists(t, version)
}
