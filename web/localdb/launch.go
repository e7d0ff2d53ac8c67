package localdb

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
)

// serverScript leaves a watcher behind and becomes the server. The watcher
// reads the lifeline, which ends when the last Sluice process has gone, however
// it went. It stays in the server's process group, so the server's id cannot
// be given to a stranger while it waits.
const serverScript = `
exec 5<&0 </dev/null
( (read -r _ <&5; kill -INT $$) 3<&- 4<&- >/dev/null 2>&1 & )
exec "$@" 5<&-`

// hiddenHome leads a child to its home by the descriptor it inherits, past
// folders that it may not enter and that are not Sluice's to open up.
const hiddenHome = "/proc/self/fd/3"

const maxLogSize = 10 << 20

// launch is a server that this process started.
type launch struct {
	exited  chan struct{}
	logFile string
	logFrom int64
}

// launchIfDown starts the server, or returns nil if any process of an earlier one lives.
func (s *Server) launchIfDown(ctx context.Context) (*launch, error) {
	running, err := tryLock(s.path(runningLock), syscall.LOCK_EX)
	if running == nil {
		return nil, err
	}
	// Closed but not released: the children inherit the lock, and hold it while they live.
	defer running.file.Close()

	bin, err := findBinaries(ctx, s.DataDir())
	if err != nil {
		return nil, err
	}
	if err := errors.Join(s.makePrivateDir(s.home()), s.makePrivateDir(s.socketDir)); err != nil {
		return nil, err
	}
	home, err := os.Open(s.home())
	if err != nil {
		return nil, err
	}
	defer home.Close()

	inherited := []*os.File{home, running.file}
	if err := s.initialise(ctx, bin, inherited); err != nil {
		return nil, err
	}
	if err := s.clearStaleLocks(); err != nil {
		return nil, err
	}
	if err := s.requirePassword(ctx, bin, inherited); err != nil {
		return nil, err
	}
	return s.spawn(ctx, bin, inherited)
}

// initialise creates the data under another name, so that an interrupted first start leaves none.
func (s *Server) initialise(ctx context.Context, bin string, inherited []*os.File) error {
	if _, err := os.Stat(s.DataDir()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	const name = "data.new"
	draft := filepath.Join(s.home(), name)
	if err := os.RemoveAll(draft); err != nil {
		return err
	}
	args := []string{"-D", s.childPath(name), "-U", superuser, "-A", "reject", "-E", "UTF8", "--locale", locale()}
	if slices.Contains(s.settings, "fsync=off") {
		args = append(args, "--no-sync")
	}
	if output, err := s.command(ctx, inherited, filepath.Join(bin, "initdb"), args...).CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, bytes.TrimSpace(output))
	}
	return os.Rename(draft, s.DataDir())
}

func (s *Server) spawn(ctx context.Context, bin string, inherited []*os.File) (*launch, error) {
	lifeline, err := os.Open(s.path(lifelinePipe))
	if err != nil {
		return nil, err
	}
	defer lifeline.Close()
	log, logSize, err := s.openLog()
	if err != nil {
		return nil, err
	}
	defer log.Close()

	args := []string{"-c", serverScript, "sluice-postgres", filepath.Join(bin, "postgres"), "-D", s.childPath("data"), "-k", s.socketDir, "-p", port}
	for _, setting := range append([]string{"listen_addresses=", "max_connections=200", "log_checkpoints=off"}, s.settings...) {
		args = append(args, "-c", setting)
	}
	// The server outlives this call, and perhaps this process.
	cmd := s.command(context.WithoutCancel(ctx), inherited, "/bin/sh", args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = lifeline, log, log
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	l := &launch{exited: make(chan struct{}), logFile: s.logFile(), logFrom: logSize}
	go func() {
		_ = cmd.Wait() // The log says more than the exit status.
		close(l.exited)
	}()
	return l, nil
}

// openLog opens the server's log for appending, and sets a large one aside first.
func (s *Server) openLog() (log *os.File, size int64, err error) {
	if info, err := os.Stat(s.logFile()); err == nil {
		size = info.Size()
	}
	if size > maxLogSize {
		if err := os.Rename(s.logFile(), s.logFile()+".old"); err != nil {
			return nil, 0, err
		}
		size = 0
	}
	log, err = os.OpenFile(s.logFile(), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	return log, size, err
}

func (s *Server) command(ctx context.Context, inherited []*os.File, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = "/"
	// Sluice's environment holds its secrets, and perhaps PG* variables meant for another server.
	cmd.Env = []string{"PATH=/usr/bin:/bin", "LC_ALL=" + locale()}
	cmd.ExtraFiles = inherited
	// In its own session the server does not hear Ctrl-C, so Sluice can still write its last results.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Credential: s.account}
	return cmd
}

func (s *Server) childPath(name string) string {
	if s.hidden {
		return filepath.Join(hiddenHome, name)
	}
	return filepath.Join(s.home(), name)
}

// failure quotes the server's last words if it has exited.
func (l *launch) failure() error {
	select {
	case <-l.exited:
	default:
		return nil
	}
	log, err := os.ReadFile(l.logFile)
	if err != nil {
		return fmt.Errorf("it exited: %w", err)
	}
	return fmt.Errorf("it exited:\n%s", bytes.TrimSpace(log[min(l.logFrom, int64(len(log))):]))
}

// locale must know Unicode: under plain C, ILIKE ignores the case of ASCII letters only.
func locale() string {
	if runtime.GOOS == "darwin" {
		return "en_US.UTF-8"
	}
	return "C.UTF-8"
}
