package localdb

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestFailureInAnotherUsersDirectoryNamesTheOwner(t *testing.T) {
	t.Parallel()
	require.Equal(t, fs.ErrPermission, ExplainOwner(t.TempDir(), fs.ErrPermission), "in the user's own")

	// Root makes such a directory by copying. Anyone else finds one at the top of the disk.
	dir := "/"
	if os.Geteuid() == 0 {
		dir = t.TempDir()
		require.NoError(t, os.MkdirAll(filepath.Join(ClusterDir(dir), "global"), 0o700))
	}
	err := ExplainOwner(dir, fs.ErrPermission)
	require.ErrorIs(t, err, fs.ErrPermission)
	require.ErrorContains(t, err, "belongs to root")
	require.ErrorContains(t, err, "chown -R")
}
