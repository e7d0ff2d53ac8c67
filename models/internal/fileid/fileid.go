// Package fileid tells a file from its copies.
package fileid

import (
	"fmt"
	"io/fs"
)

// Of returns a name for the file that outlasts writes, renames and reboots,
// and that no copy has. Devices are numbered anew at a reboot, so they are no
// part of it; the time of birth is, since a deleted file's inode is used again.
func Of(path string) (string, error) {
	inode, born, err := inodeAndBirth(path)
	if err != nil {
		return "", &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	return fmt.Sprintf("%d@%d", inode, born), nil
}
