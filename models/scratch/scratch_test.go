package scratch

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func names(t *testing.T, dir string) (found []string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	for _, entry := range entries {
		found = append(found, entry.Name())
	}
	return found
}

func TestSweepTakesOnlyWhatADeadProcessLeft(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	require.NoError(t, os.WriteFile(filepath.Join(temporary, "another program's"), nil, 0o600))
	live, err := NewDir()
	require.NoError(t, err)
	defer live.Close()
	dead, err := NewDir()
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dead.Path(), "sheet"), nil, 0o600))
	require.NoError(t, dead.lock.Close()) // As the kernel does.

	Sweep()

	require.ElementsMatch(t, []string{"another program's", filepath.Base(live.Path())}, names(t, temporary))
}

func TestPublishNamesOnlyAWholeFile(t *testing.T) {
	t.Parallel()
	dir, broken := t.TempDir(), errors.New("broken")
	require.ErrorIs(t, Publish(filepath.Join(dir, "file"), func(io.Writer) error { return broken }), broken)
	require.Empty(t, names(t, dir))
}

func TestHiddenDraftReplacesNothingAndIsSwept(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	first, err := newHiddenFile(dir)
	require.NoError(t, err)
	second, err := newHiddenFile(dir)
	require.NoError(t, err)

	require.NoError(t, first.name(path))
	first.close()
	require.ErrorIs(t, second.name(path), os.ErrExist)
	require.NoError(t, second.file.Close()) // Its process dies.

	require.NoError(t, Publish(filepath.Join(dir, "next"), func(io.Writer) error { return nil }))
	require.Equal(t, []string{"file", "next"}, names(t, dir))
}
