//go:build chaos

package e2e

import "testing"

func TestRealGoInstallFromAGitURLDoesTheMainJob(t *testing.T) {
	t.Parallel()
	// Sluice's own packages are compiled anew, which is far quicker without optimising.
	binary, version := installFromGit(t, "-ldflags=-s -w", "-gcflags="+modulePath+"/...=-N -l -dwarf=false")
	requireInstalled(t, binary, version)
}
