package scratch

import (
	"errors"
	"io"
	"os"
	"path/filepath"
)

// Publish creates a file that only its owner may read. The file gets its name
// once it is whole and on disk, and never replaces another: that is fs.ErrExist.
func Publish(path string, write func(io.Writer) error) error {
	dir := filepath.Dir(path)
	sweep(dir)
	pending, err := newUnnamedFile(dir)
	if err != nil {
		pending, err = newHiddenFile(dir)
	}
	if err != nil {
		return &os.PathError{Op: "create", Path: path, Err: errors.Unwrap(err)}
	}
	defer pending.close()

	if err := write(pending.file); err != nil {
		return err
	}
	if err := pending.file.Sync(); err != nil {
		return err
	}
	if err := pending.name(path); err != nil {
		return err
	}
	// Not every folder can be read or synced, and the file is whole either way.
	if folder, err := os.Open(filepath.Clean(dir)); err == nil {
		_ = errors.Join(folder.Sync(), folder.Close())
	}
	return nil
}

// pendingFile is a file that is still being written.
type pendingFile struct {
	file  *os.File
	name  func(path string) error
	close func()
}

// newHiddenFile serves where a file must have a name from the start.
func newHiddenFile(dir string) (pendingFile, error) {
	file, err := newFile(dir)
	if err != nil {
		return pendingFile{}, err
	}
	name := func(path string) error {
		// Unlike a rename, a link fails if the name is taken.
		err := os.Link(file.Name(), path)
		if err == nil || errors.Is(err, os.ErrExist) {
			return err
		}
		// Memory sticks and some network shares have no links.
		reserved, err := os.OpenFile(filepath.Clean(path), os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		return errors.Join(reserved.Close(), os.Rename(file.Name(), path))
	}
	return pendingFile{file: file, name: name, close: func() { discard(file) }}, nil
}
