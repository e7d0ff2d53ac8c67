package localdb

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const (
	// The line of postmaster.pid, from 0, that begins with the key of the server's shared memory.
	memoryKeyLine = 6
	// That key is the inode of the data directory, or the first free number after it.
	memoryKeySlack = 16
)

// adoptCopy readies a directory that was copied while its server ran. The
// copy's lock files name that server, and would stop this one while it lives.
func (l layout) adoptCopy() error {
	data, err := os.Stat(l.DataDir())
	if err != nil {
		return err
	}
	if l.account != nil && statOf(data).Uid == 0 {
		return fmt.Errorf("%s belongs to root, as after a copy without `cp -a`: run `chown -R %d:%d %s`", l.DataDir(), l.account.Uid, l.account.Gid, l.home())
	}
	pidFile := filepath.Join(l.DataDir(), "postmaster.pid")
	// PostgreSQL itself judges a file that cannot be read.
	text, _ := os.ReadFile(pidFile)
	if !ofAnotherDirectory(string(text), statOf(data).Ino) {
		return nil
	}
	// The pid file goes last, since it is what shows that this is left to do.
	for _, path := range []string{filepath.Join(l.socketDir, ".s.PGSQL."+port+".lock"), pidFile} {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// ofAnotherDirectory does not go by the path in the file, which is the same for every hidden home.
func ofAnotherDirectory(pidFile string, inode uint64) bool {
	lines := strings.Split(pidFile, "\n")
	if len(lines) <= memoryKeyLine {
		return false
	}
	digits, _, _ := strings.Cut(strings.TrimSpace(lines[memoryKeyLine]), " ")
	key, err := strconv.ParseUint(digits, 10, 64)
	return err == nil && uint32(key-inode) >= memoryKeySlack //nolint:gosec // A key keeps the inode's low 32 bits.
}
