package models_test

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// layers is the order of the packages under models. Each imports only from the lines below its own.
var layers = [][]string{
	{"alert", "backup", "retention"},
	{"standby"},
	{"journal"},
	{"connection"},
	{"broadcast", "inbox"},
	{"tagging"},
	{"audience", "importer", "source"},
	{"outbox"},
	{"activity", "lane"},
	{"subscriber", "content"},
	{"bot"},
	{"account", "datasheet", "event", "installation", "scratch"},
	{"heavy", "internal/blob"},
	{"."},
	{"i18n", "migrations", "pool", "internal/fileid", "internal/times", "internal/txdb"},
}

// testHelpers set up tests, and so may import any layer.
var testHelpers = []string{"internal/peopletest", "internal/sendtest"}

func TestAPackageImportsOnlyFromTheLayersBelowIt(t *testing.T) {
	t.Parallel()
	require.NoError(t, filepath.WalkDir(".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || slices.Contains(testHelpers, dir) {
			return err
		}
		if entry.Name() == "testdata" {
			return filepath.SkipDir
		}
		if sources, _ := filepath.Glob(dir + "/*.go"); len(sources) == 0 {
			return nil
		}
		pkg, err := build.ImportDir(dir, 0)
		require.NoError(t, err)
		require.NotEqual(t, -1, layerOf(dir), "%s is in no layer", dir)
		for _, path := range pkg.Imports {
			below, ok := strings.CutPrefix(path, "example.com/sluice/models")
			if imported := filepath.Clean("." + below); ok && owner(imported) != owner(dir) {
				assert.Greater(t, layerOf(imported), layerOf(dir), "%s imports %s", dir, imported)
			}
		}
		return nil
	}))
}

func layerOf(dir string) int {
	return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, owner(dir)) })
}

// owner counts a package's private helpers as that package.
func owner(dir string) string {
	name, _, _ := strings.Cut(dir, "/internal/")
	return name
}
