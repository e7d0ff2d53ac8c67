package e2e

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// process is one run of the binary. It is killed when the test ends, and its
// output is kept in a file if the test failed.
type process struct {
	t              testing.TB
	cmd            *exec.Cmd
	stdout, stderr transcript
	exited         chan struct{}
}

func (s shell) spawn(args ...string) *process {
	s.t.Helper()
	p := &process{t: s.t, cmd: s.command(context.Background(), args...), exited: make(chan struct{})}
	p.cmd.Stdout, p.cmd.Stderr = &p.stdout, &p.stderr
	require.NoError(s.t, p.cmd.Start())
	go func() {
		_ = p.cmd.Wait() // wait reports the exit code.
		close(p.exited)
	}()
	logFile := logFileOf(s.t)
	s.t.Cleanup(func() {
		p.kill()
		if s.t.Failed() {
			require.NoError(s.t, appendTo(logFile, fmt.Sprintf("== sluice %v, pid %d\n%s\n", args, p.pid(), p.log())))
		}
	})
	return p
}

func (p *process) pid() int { return p.cmd.Process.Pid }

// log is everything that the process has written so far.
func (p *process) log() string { return p.stdout.String() + p.stderr.String() }

func (p *process) running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

func (p *process) signal(signal syscall.Signal) {
	p.t.Helper()
	require.NoError(p.t, p.cmd.Process.Signal(signal))
}

// wait returns the exit code.
func (p *process) wait() int {
	p.t.Helper()
	waitFor(p.t, "sluice to exit", func() bool { return !p.running() })
	return p.cmd.ProcessState.ExitCode()
}

// stop sends SIGTERM and requires a clean exit.
func (p *process) stop() {
	p.t.Helper()
	p.signal(syscall.SIGTERM)
	require.Zero(p.t, p.wait(), "exit code after SIGTERM")
}

// kill is kill -9.
func (p *process) kill() {
	_ = p.cmd.Process.Kill() // It may have exited already.
	<-p.exited
}

// awaitOutput waits for the process to write a match, and returns the pattern's last group.
func (p *process) awaitOutput(pattern string) string {
	p.t.Helper()
	expression := regexp.MustCompile(pattern)
	var match []string
	waitFor(p.t, "output that matches "+pattern, func() bool {
		running := p.running()
		match = expression.FindStringSubmatch(p.log())
		require.True(p.t, match != nil || running, "sluice exited before it wrote %s", pattern)
		return match != nil
	})
	return match[len(match)-1]
}
