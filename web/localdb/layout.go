package localdb

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
)

const (
	joinLock     = "postgres.door.lock"    // held while a process joins or leaves
	presenceLock = "postgres.users.lock"   // shared by the processes that need the server
	runningLock  = "postgres.running.lock" // held by the server's own processes
	lifelinePipe = "postgres.lifeline"

	// A socket's path holds 103 bytes on macOS, and "/.s.PGSQL.5432" takes 14.
	maxSocketDir = 89
)

// layout says where a server's files are, and whose they are.
type layout struct {
	dir       string
	socketDir string
	// account runs the server when Sluice is root, which PostgreSQL refuses to be.
	account *syscall.Credential
	// hidden means that a folder above home shuts the account out, as /root does.
	hidden bool
}

func newLayout(dir string) (layout, error) {
	// Others may pass through, so that the server's account reaches its home.
	if err := os.MkdirAll(dir, 0o711); err != nil { //nolint:gosec // Everything inside is private.
		return layout{}, err
	}
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return layout{}, err
	}

	l := layout{dir: dir}
	if os.Geteuid() == 0 {
		if l.account, err = accountFor(l.home()); err != nil {
			return layout{}, err
		}
		l.hidden = !reaches(l.account, dir)
	}
	if l.hidden && runtime.GOOS != "linux" {
		return layout{}, fmt.Errorf("only root can enter %s, and PostgreSQL will not run as root: choose another directory, or run as another user", dir)
	}

	l.socketDir = l.home()
	// PostgreSQL and its clients read commas and quotes as parts of a list, and URLs differ on how to write a space.
	if l.hidden || len(l.socketDir) > maxSocketDir || strings.ContainsAny(l.socketDir, `," `) {
		// Not $TMPDIR: it may be long or private too, and differ between processes.
		sum := sha256.Sum256([]byte(dir))
		l.socketDir = fmt.Sprintf("/tmp/sluice-socket-%x", sum[:8])
	}
	return l, nil
}

func (l layout) path(name string) string { return filepath.Join(l.dir, name) }
func (l layout) logFile() string         { return l.path("postgres.log") }
func (l layout) home() string            { return l.path("postgres") }

// DataDir is PostgreSQL's own data directory.
func (l layout) DataDir() string { return filepath.Join(l.home(), "data") }

// ClusterDir is PostgreSQL's own data directory, within one of Sluice.
func ClusterDir(dir string) string { return layout{dir: dir}.DataDir() }

// makePrivateDir creates a folder that only the server's account can enter.
// A stranger's folder is refused: a socket of theirs could ask for the password.
func (l layout) makePrivateDir(path string) error {
	if err := os.Mkdir(path, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	uid := int(statOf(info).Uid)
	ours := uid == os.Geteuid() || l.account != nil && uid == int(l.account.Uid)
	if !info.IsDir() || !ours {
		return fmt.Errorf("%s is not a folder of this user: run Sluice as its owner, or move it away", path)
	}
	if l.account != nil {
		if err := os.Lchown(path, int(l.account.Uid), int(l.account.Gid)); err != nil {
			return err
		}
	}
	return os.Chmod(path, 0o700) //nolint:gosec // A folder needs its x bit.
}

func (l layout) removeBorrowedSocketDir() error {
	if l.socketDir == l.home() {
		return nil
	}
	return os.RemoveAll(l.socketDir)
}

// accountFor picks the owner of an existing home, or else an unprivileged system account.
func accountFor(home string) (*syscall.Credential, error) {
	if info, err := os.Stat(home); err == nil && statOf(info).Uid != 0 {
		return &syscall.Credential{Uid: statOf(info).Uid, Gid: statOf(info).Gid}, nil
	}
	for _, name := range []string{"sluice", "postgres", "nobody"} {
		account, err := user.Lookup(name)
		if err != nil {
			continue
		}
		uid, uidErr := strconv.ParseUint(account.Uid, 10, 32)
		gid, gidErr := strconv.ParseUint(account.Gid, 10, 32)
		if uidErr == nil && gidErr == nil {
			return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, nil
		}
	}
	return nil, errors.New("PostgreSQL will not run as root: create a user named sluice, or run as another user")
}

// reaches reports whether account may pass through dir and every folder above it.
func reaches(account *syscall.Credential, dir string) bool {
	info, err := os.Stat(dir)
	if err != nil {
		return false
	}
	pass := fs.FileMode(0o001)
	switch stat := statOf(info); {
	case stat.Uid == account.Uid:
		pass = 0o100
	case stat.Gid == account.Gid:
		pass = 0o010
	}
	parent := filepath.Dir(dir)
	return info.Mode()&pass != 0 && (parent == dir || reaches(account, parent))
}

func statOf(info fs.FileInfo) *syscall.Stat_t {
	return info.Sys().(*syscall.Stat_t) // It is on every Unix.
}
