// Package releasetest holds this code to what earlier releases offered. Each release
// stores a description of itself, so the tests need no git history.
package releasetest

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const (
	releasesDir   = "web/e2e/testdata/releases"
	changelogFile = "docs/changelog.md"
)

var releaseToStore = flag.String("store-surface", "", "describe this code as the release of this name, for `make upgrade-dump`")

// Surface is one side of Sluice that people and scripts depend on.
type Surface struct {
	file    string
	compare func(released, current []byte) ([]change, error)
}

// API is described by the OpenAPI document, the others by DescribeCommands and DescribeMetrics.
var (
	API      = Surface{"openapi.yaml", compareAPIs}
	Commands = Surface{"commands.json", compareOutlines}
	Metrics  = Surface{"metrics.json", compareOutlines}
)

// Check fails the test for each thing that a release offered, and that is gone or different in
// the current description, unless an upgrade step since that release names it.
func (s Surface) Check(t *testing.T, current []byte) {
	t.Helper()
	if *releaseToStore != "" {
		store(t, s.file, current)
		return
	}
	missing, err := s.missingSteps(os.DirFS(root(t)), current)
	require.NoError(t, err)
	if len(missing) > 0 {
		t.Errorf("Keep what was released, or add upgrade steps to %s:\n%s", changelogFile, strings.Join(missing, "\n"))
	}
}

func (s Surface) missingSteps(project fs.FS, current []byte) (missing []string, err error) {
	releases, err := readChangelog(project)
	if err != nil {
		return nil, err
	}
	for _, release := range releases {
		released, err := fs.ReadFile(project, path.Join(releasesDir, release.name, s.file))
		if err != nil {
			return nil, err
		}
		changes, err := s.compare(released, current)
		if err != nil {
			return nil, fmt.Errorf("compare with %s: %w", release.name, err)
		}
		for _, change := range changes {
			if !slices.ContainsFunc(release.stepsSince, change.isToldBy) {
				missing = append(missing, fmt.Sprintf("since %s, %s", release.name, change))
			}
		}
	}
	slices.Sort(missing)
	return slices.Compact(missing), nil
}

func store(t *testing.T, name string, content []byte) {
	t.Helper()
	dir := filepath.Join(root(t), releasesDir, *releaseToStore)
	require.NoError(t, os.MkdirAll(dir, 0o750))
	require.NoError(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
}

// root finds the project from the folder of whichever package is under test.
func root(t *testing.T) string {
	t.Helper()
	dir, err := os.Getwd()
	require.NoError(t, err)
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("the test runs outside the project")
	return ""
}
