package dbtest

import (
	"context"
	"os"
	"os/exec"
	"syscall"
)

// The janitor's input ends with the test binary, even after a panic or a
// timeout. A server in the folder is stopping by then, and gets time to finish.
const janitorScript = `
read -r _
tries=100
while [ -e "$1/postgres/data/postmaster.pid" ] && [ $((tries -= 1)) -gt 0 ]; do sleep 0.1; done
rm -rf "$1"`

// ProcessDir makes a folder that every user may pass through, and that is
// removed once the test binary has exited, with no need for a TestMain.
func ProcessDir() (string, error) {
	dir, err := os.MkdirTemp("", "sluice-test-")
	if err != nil {
		return "", err
	}
	if err := os.Chmod(dir, 0o711); err != nil { //nolint:gosec // As root, the server runs under another account.
		return "", err
	}
	janitor := exec.CommandContext(context.Background(), "/bin/sh", "-c", janitorScript, "sluice-janitor", dir)
	janitor.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if _, err := janitor.StdinPipe(); err != nil {
		return "", err
	}
	if err := janitor.Start(); err != nil {
		return "", err
	}
	// Waiting keeps the pipe from being collected, which would close it.
	go func() { _ = janitor.Wait() }()
	return dir, nil
}
