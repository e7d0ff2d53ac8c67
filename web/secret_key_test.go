package web

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
)

func TestServersThatStartTogetherGetTheSamePrivateKey(t *testing.T) {
	t.Parallel()
	config := Config{Storage: Storage{DataDir: t.TempDir()}}
	keys := make([]string, 16)
	var starts errgroup.Group
	for i := range keys {
		starts.Go(func() (err error) {
			keys[i], err = config.secretKey()
			return err
		})
	}
	require.NoError(t, starts.Wait())
	require.Len(t, slices.Compact(keys), 1)

	// A server that saw no file a moment ago must not replace the one that is there now.
	path := filepath.Join(config.Storage.DataDir, secretKeyFile)
	require.NoError(t, generateKey(path))
	later, err := config.secretKey()
	require.NoError(t, err)
	require.Equal(t, keys[0], later)

	files, err := os.ReadDir(config.Storage.DataDir)
	require.NoError(t, err)
	require.Len(t, files, 1)
	info, err := os.Stat(path)
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o600), info.Mode().Perm())
}

func TestDamagedKeyFileIsReportedAndKept(t *testing.T) {
	t.Parallel()
	config := Config{Storage: Storage{DataDir: t.TempDir()}}
	path := filepath.Join(config.Storage.DataDir, secretKeyFile)
	require.NoError(t, os.WriteFile(path, []byte("cut off"), 0o600))

	_, err := config.secretKey()
	require.ErrorContains(t, err, "restore the file")
	stored, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, "cut off", string(stored))
}
