package e2e

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const modulePath = "example.com/sluice"

// tool runs a program that must succeed, with additions to the test's own environment.
func tool(t *testing.T, dir string, env []string, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	var complaints strings.Builder
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), env...), &complaints
	output, err := cmd.Output()
	require.NoError(t, err, "%s %v: %s", program, args, &complaints)
	return strings.TrimSpace(string(output))
}

// requireInstalled does the main job with a binary that has only a data directory.
func requireInstalled(t *testing.T, binary, version string) {
	t.Helper()
	site := newSiteOn(t, "", "SLUICE_SECRET_KEY=", "SLUICE_DATA_DIR="+openDir(t))
	site.binary = binary
	require.Equal(t, "sluice "+version+"\n", site.output("version"))

	server := site.serve()
	require.Contains(t, string(fetch(t, http.MethodGet, server.setupLink(), nil).body), "<form")
	fetch(t, http.MethodGet, server.url+"/static/lib/htmx.min.js", nil).ok()
	news := site.openChannel(server, fast(50))
	id := news.prepare("Spring sale")
	news.api.launch(id)
	news.api.awaitStatus(id, "completed")
	news.requireOneCopyEach(id, "Spring sale")
	server.stop()
}

func TestUnpackedArchiveDoesTheMainJob(t *testing.T) {
	t.Parallel()
	const version = "v0.0.1-made-up"
	dir, name := t.TempDir(), fmt.Sprintf("sluice_%s_%s_%s", version, runtime.GOOS, runtime.GOARCH)
	// With the compiler's settings as they are in the tests, only linking is left to do.
	cached := []string{"DIST_FLAGS=", "DIST_CGO=" + tool(t, ".", nil, "go", "env", "CGO_ENABLED")}
	tool(t, "../..", cached, "make", "dist", "VERSION="+version, "DIST="+dir, "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH)

	archive, err := os.ReadFile(filepath.Join(dir, name+".tar.gz"))
	require.NoError(t, err)
	checksums, err := os.ReadFile(filepath.Join(dir, "sluice_"+version+"_checksums.txt"))
	require.NoError(t, err)
	require.Equal(t, fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256(archive), name), string(checksums))

	tool(t, dir, nil, "tar", "-xzf", name+".tar.gz")
	for _, file := range []string{
		"docs/deployment.md", "docs/deploy/sluice.service",
		"licences/assets/htmx.LICENSE", "licences/assets/tabler.LICENSE", "licences/gorm.io/gorm/LICENSE",
	} {
		require.FileExists(t, filepath.Join(dir, name, file))
	}
	requireInstalled(t, filepath.Join(dir, name, "sluice"), version)
}

// Planning the build finds a replace directive, and a package or embedded file that the
// module leaves out. Compiling it all again is left to `make chaos`.
func TestGoInstallFromAGitURLFindsEverythingItNeeds(t *testing.T) {
	t.Parallel()
	installFromGit(t, "-n")
}

// installFromGit runs `go install` on a made-up release of the checkout, with more flags.
func installFromGit(t *testing.T, flags ...string) (binary, version string) {
	t.Helper()
	// No other run has this version, which the module cache would remember.
	version = fmt.Sprintf("v0.%d.%d", os.Getpid(), time.Now().Unix())
	host := hostWorkingTree(t, version)
	cache, bin := tool(t, ".", nil, "go", "env", "GOMODCACHE"), t.TempDir()
	t.Cleanup(func() { forgetModule(t, cache, version, host+"/sluice.git") })

	// Sluice comes from the host, and its dependencies from the module cache.
	tool(t, bin, []string{
		"GOBIN=" + bin, "GOPROXY=file://" + cache + "/cache/download", "GONOPROXY=" + modulePath, "GOINSECURE=" + modulePath, "GOSUMDB=off",
		"HTTP_PROXY=" + host, "HTTPS_PROXY=" + host, "http_proxy=" + host, "https_proxy=" + host, "NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1",
	}, "go", slices.Concat([]string{"install"}, flags, []string{modulePath + "/web/cmd/sluice@" + version})...)
	return filepath.Join(bin, "sluice"), version
}

// hostWorkingTree serves the checkout as a tagged git repository on loopback.
// As the go command's proxy, it also answers in place of the module's domain.
func hostWorkingTree(t *testing.T, tag string) string {
	t.Helper()
	root := t.TempDir()
	tool(t, root, nil, "git", "init", "--quiet", "--bare", "sluice.git")
	env := []string{"GIT_DIR=" + filepath.Join(root, "sluice.git"), "GIT_WORK_TREE=.", "GIT_CONFIG_GLOBAL=" + os.DevNull}
	tool(t, "../..", env, "git", "add", "--all")
	tool(t, "../..", env, "git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message", "A made-up release")
	tool(t, "../..", env, "git", "tag", tag)

	git, err := exec.LookPath("git")
	require.NoError(t, err)
	routes := http.NewServeMux()
	routes.Handle("/sluice.git/", &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1"}})
	host := httptest.NewServer(routes)
	t.Cleanup(host.Close)
	for _, pattern := range []string{"GET " + modulePath, "GET " + modulePath + "/"} {
		routes.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `<meta name="go-import" content="%s git %s/sluice.git">`, modulePath, host.URL)
		})
	}
	return host.URL
}

// forgetModule takes the made-up release out of the module cache. A cache of
// its own would be tidier, but would move every dependency and so recompile it.
func forgetModule(t *testing.T, cache, version, repository string) {
	t.Helper()
	source := filepath.Join(cache, modulePath+"@"+version)
	_ = filepath.WalkDir(source, func(path string, _ fs.DirEntry, _ error) error { return os.Chmod(path, 0o700) }) // It may not exist.
	clone := filepath.Join(cache, "cache/vcs", fmt.Sprintf("%x", sha256.Sum256([]byte("git3:"+repository))))
	downloads, err := filepath.Glob(filepath.Join(cache, "cache/download", modulePath, "@v", version+".*"))
	require.NoError(t, err)
	for _, path := range append(downloads, source, clone, clone+".info", clone+".lock") {
		require.NoError(t, os.RemoveAll(path))
	}
}
