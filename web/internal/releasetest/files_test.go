package releasetest

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"
)

const checksumsFile = "checksums.txt"

// No upgrade step excuses these: installations have run the migrations, and hold such data.
func TestReleasedFilesNeverChange(t *testing.T) {
	project := os.DirFS(root(t))
	if *releaseToStore != "" {
		store(t, checksumsFile, []byte(listChecksums(t, project, *releaseToStore)))
		return
	}
	releases, err := readChangelog(project)
	require.NoError(t, err)
	for _, release := range releases {
		require.Empty(t, alteredFiles(t, project, release.name), "These belong to %s, so put them back. To change the schema, add a migration.", release.name)
	}
}

func TestAnAlteredReleasedFileIsFound(t *testing.T) {
	const migration, dump = "models/migrations/00001_bots.sql", releasesDir + "/v1.0.sql"
	released := []string{migration, dump, releasesDir + "/v1.0.json", releasesDir + "/v1.0.zip", releasesDir + "/v1.0/" + API.file}
	for _, name := range released {
		project := fstest.MapFS{}
		for _, name := range released {
			project[name] = file("as released")
		}
		project[releasesDir+"/v1.0/"+checksumsFile] = file(listChecksums(t, project, "v1.0"))
		project["models/migrations/00002_later.sql"] = file("new")
		require.Empty(t, alteredFiles(t, project, "v1.0"))

		project[name] = file("as released, with a comment")
		require.Equal(t, []string{name}, alteredFiles(t, project, "v1.0"))
		delete(project, name)
		require.Equal(t, []string{name}, alteredFiles(t, project, "v1.0"))
	}
}

func file(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }

// listChecksums writes what sha256sum would.
func listChecksums(t *testing.T, project fs.FS, release string) string {
	t.Helper()
	stored := path.Join(releasesDir, release)
	var list strings.Builder
	for _, pattern := range []string{"models/migrations/*.sql", stored + ".sql", stored + ".json", stored + ".zip", stored + "/*"} {
		names, err := fs.Glob(project, pattern)
		require.NoError(t, err)
		require.NotEmpty(t, names, pattern)
		for _, name := range names {
			content, err := fs.ReadFile(project, name)
			require.NoError(t, err)
			fmt.Fprintf(&list, "%x  %s\n", sha256.Sum256(content), name)
		}
	}
	return list.String()
}

func alteredFiles(t *testing.T, project fs.FS, release string) (altered []string) {
	t.Helper()
	list, err := fs.ReadFile(project, path.Join(releasesDir, release, checksumsFile))
	require.NoError(t, err)
	for line := range strings.Lines(string(list)) {
		sum, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
		if content, err := fs.ReadFile(project, name); err != nil || fmt.Sprintf("%x", sha256.Sum256(content)) != sum {
			altered = append(altered, name)
		}
	}
	return altered
}
