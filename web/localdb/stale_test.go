package localdb

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyItsOwnPidFileNamesADirectorysMemory(t *testing.T) {
	t.Parallel()
	const head = "4242\n/made/up/data\n1798578846\n5432\n/made/up\n\n"
	for name, test := range map[string]struct {
		file  string
		inode uint64
		own   bool
	}{
		"its own":              {head + "   524301        12\nready   \n", 524301, true},
		"its own, key taken":   {head + "   524303        12\nready   \n", 524301, true},
		"its own, large inode": {head + "18446744071562067969 12\nready   \n", 5<<32 | 0x80000001, true},
		"cut short":            {head, 524301, false},
		"empty":                {"", 524301, false},
		"a copy":               {head + "   524301        12\nready   \n", 524302, false},
	} {
		memory, named := readSharedMemory(test.file)
		assert.Equal(t, test.own, named && memory.isOf(test.inode), name)
	}
}

func TestLockFilesAreClearedOnlyWhenTheirServerIsGone(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	server, err := Start(t.Context(), dir, "fsync=off")
	require.NoError(t, err)
	pidFile, socketLock := filepath.Join(server.DataDir(), "postmaster.pid"), filepath.Join(server.socketDir, ".s.PGSQL."+port+".lock")
	left, err := os.ReadFile(pidFile)
	require.NoError(t, err)

	require.NoError(t, server.clearStaleLocks())
	require.FileExists(t, pidFile, "the file of a server that runs")
	require.NoError(t, server.Close())

	// After a reboot the old id is that of another process of the same user.
	stranger := exec.CommandContext(t.Context(), "sleep", "600")
	stranger.SysProcAttr = &syscall.SysProcAttr{Credential: server.account}
	require.NoError(t, stranger.Start())
	t.Cleanup(func() { _ = stranger.Wait() }) // The end of the test kills it.
	_, rest, _ := strings.Cut(string(left), "\n")

	for _, stale := range []string{strconv.Itoa(stranger.Process.Pid) + "\n" + rest, ""} {
		require.NoError(t, server.makePrivateDir(server.socketDir))
		for _, path := range []string{pidFile, socketLock} {
			require.NoError(t, os.WriteFile(path, []byte(stale), 0o644))
		}
		again, err := Start(t.Context(), dir, "fsync=off")
		require.NoError(t, err)
		require.NoError(t, again.Close())
	}
}
