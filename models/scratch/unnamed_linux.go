package scratch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// newUnnamedFile fails on a file system without O_TMPFILE, and without /proc.
func newUnnamedFile(dir string) (pendingFile, error) {
	file, err := os.OpenFile(filepath.Clean(dir), os.O_WRONLY|unix.O_TMPFILE, 0o600)
	if err != nil {
		return pendingFile{}, err
	}
	handle := fmt.Sprintf("/proc/self/fd/%d", file.Fd())
	if _, err := os.Stat(handle); err != nil {
		return pendingFile{}, errors.Join(err, file.Close())
	}
	name := func(path string) error {
		if err := unix.Linkat(unix.AT_FDCWD, handle, unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW); err != nil {
			return &os.PathError{Op: "create", Path: path, Err: err}
		}
		return nil
	}
	return pendingFile{file: file, name: name, close: func() { _ = file.Close() }}, nil
}
