package e2e

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/web/localdb/dbtest"
)

var builtBinary = sync.OnceValues(func() (string, error) {
	if otherBuild != "" {
		return filepath.Abs(otherBuild)
	}
	dir, err := dbtest.ProcessDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "sluice")
	// Leaving out the debug tables halves the time of linking.
	build := exec.CommandContext(context.Background(), "go", "build", "-buildvcs=false", "-ldflags=-s -w -X main.version=e2e", "-o", path, "../cmd/sluice")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build sluice: %w\n%s", err, output)
	}
	return path, os.Chmod(path, 0o755)
})

// shell runs the binary as a person would. Of the test's own environment it passes on only PATH.
type shell struct {
	t     testing.TB
	env   []string            // "NAME=value"; of two with one name, the later wins
	user  *syscall.Credential // nil is the test's own
	stdin string
	// binary, if set, runs in place of the one built for these tests.
	binary string
}

type result struct {
	stdout, stderr string
	exitCode       int
}

func (s shell) with(env ...string) shell {
	s.env = slices.Concat(s.env, env)
	return s
}

func (s shell) typing(stdin string) shell {
	s.stdin = stdin
	return s
}

func (s shell) command(ctx context.Context, args ...string) *exec.Cmd {
	s.t.Helper()
	binary, err := builtBinary()
	require.NoError(s.t, err)
	cmd := exec.CommandContext(ctx, cmp.Or(s.binary, binary), args...)
	cmd.Dir = "/"
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH")}, s.env...)
	cmd.Stdin = strings.NewReader(s.stdin)
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: s.user}
	return cmd
}

// run runs a command to its end, whatever its exit code.
func (s shell) run(args ...string) result {
	s.t.Helper()
	p := s.spawn(args...)
	exitCode := p.wait()
	return result{stdout: p.stdout.String(), stderr: p.stderr.String(), exitCode: exitCode}
}

// output runs a command that must succeed, and returns its standard output.
func (s shell) output(args ...string) string {
	s.t.Helper()
	got := s.run(args...)
	require.Zero(s.t, got.exitCode, "sluice %v: %s", args, got.stderr)
	return got.stdout
}

// token makes an API token for a role.
func (s shell) token(role string) string {
	s.t.Helper()
	return strings.TrimSpace(s.output("token", "create", "--name", unique(role), "--role", role))
}

// transcript collects what a process writes while the test reads it.
type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(p)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}
