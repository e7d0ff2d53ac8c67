// Package scratch is the one way to make a temporary file, since most hold
// subscribers' data. Where it can, a file has no name, and so goes with its
// process however that ends. Whatever needs a name is locked while it is in
// use. The kernel frees the lock of a dead process, and a sweep removes whatever is not locked.
package scratch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

const prefix = ".sluice-scratch-"

// File returns a file with no name, which is gone once it is closed.
func File() (*os.File, error) {
	file, err := newFile(os.TempDir())
	if err != nil {
		return nil, fmt.Errorf("make a temporary file: %w", err)
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// Dir is a private folder, for a library that opens its temporary files by name.
type Dir struct{ lock *os.File }

// NewDir makes a folder that lasts until Close, or else until the first sweep after its process has died.
func NewDir() (*Dir, error) {
	lock, err := createLocked(func() (*os.File, error) {
		path, err := os.MkdirTemp("", prefix)
		if err != nil {
			return nil, err
		}
		folder, err := os.Open(filepath.Clean(path))
		if errors.Is(err, os.ErrNotExist) {
			return nil, errSwept
		}
		return folder, err
	})
	if err != nil {
		return nil, fmt.Errorf("make a temporary folder: %w", err)
	}
	return &Dir{lock: lock}, nil
}

// Path says where the folder is.
func (d *Dir) Path() string { return d.lock.Name() }

// Close removes the folder with all that is in it.
func (d *Dir) Close() { discard(d.lock) }

// Sweep removes what dead processes left in the system's temporary folder.
func Sweep() { sweep(os.TempDir()) }

// sweep ignores failures: what it cannot open or remove is another user's.
func sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		// Anyone can put a link or a pipe of that name in a shared folder.
		left, err := os.OpenFile(filepath.Join(filepath.Clean(dir), entry.Name()), os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
		if err != nil {
			continue
		}
		if syscall.Flock(int(left.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil {
			discard(left)
		} else {
			_ = left.Close()
		}
	}
}

func newFile(dir string) (*os.File, error) {
	return createLocked(func() (*os.File, error) { return os.CreateTemp(dir, prefix) })
}

var errSwept = errors.New("swept before it was locked")

// createLocked locks what create makes, and starts again if a sweep got there first.
func createLocked(create func() (*os.File, error)) (*os.File, error) {
	for {
		file, err := create()
		if errors.Is(err, errSwept) {
			continue
		}
		if err != nil {
			return nil, err
		}
		// On a file system without locks a sweep cannot take one either, and removes nothing.
		_ = syscall.Flock(int(file.Fd()), syscall.LOCK_EX)
		if _, err := os.Lstat(file.Name()); !errors.Is(err, os.ErrNotExist) {
			return file, nil
		}
		_ = file.Close()
	}
}

// discard leaves a failure to the next sweep.
func discard(locked *os.File) {
	_ = os.RemoveAll(locked.Name())
	_ = locked.Close()
}
