package localdb

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	// The line of postmaster.pid, from 0, that has the key and the id of the server's shared memory.
	memoryLine = 6
	// That key is the inode of the data directory, or the first free number after it.
	memoryKeySlack = 16
)

// clearStaleLocks removes PostgreSQL's own lock files unless their server lives. PostgreSQL
// goes by the process id in them, and is misled when that names a killed server which nobody has
// reaped, a stranger after a reboot, or the server from which the directory was copied.
//
// The caller holds runningLock, so no process of a server that Sluice started is left.
// One that was started by hand is known by its shared memory.
func (l layout) clearStaleLocks() error {
	data, err := os.Stat(l.DataDir())
	if err != nil {
		return err
	}
	pidFile := filepath.Join(l.DataDir(), "postmaster.pid")
	text, err := os.ReadFile(pidFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if memory, named := readSharedMemory(string(text)); named && memory.isOf(statOf(data).Ino) && memory.inUse() {
		return nil
	}
	for _, path := range []string{filepath.Join(l.socketDir, ".s.PGSQL."+port+".lock"), pidFile} {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// sharedMemory is the segment to which every process of one server is attached.
type sharedMemory struct {
	key uint64
	id  int
}

func readSharedMemory(pidFile string) (memory sharedMemory, named bool) {
	lines := strings.Split(pidFile, "\n")
	if len(lines) <= memoryLine {
		return memory, false
	}
	fields := strings.Fields(lines[memoryLine])
	if len(fields) != 2 {
		return memory, false
	}
	key, keyErr := strconv.ParseUint(fields[0], 10, 64)
	id, idErr := strconv.Atoi(fields[1])
	return sharedMemory{key: key, id: id}, keyErr == nil && idErr == nil
}

// isOf tells a directory from its copy. The path in the file cannot, since it is the same for every hidden home.
func (m sharedMemory) isOf(inode uint64) bool {
	return uint32(m.key-inode) < memoryKeySlack //nolint:gosec // A key keeps the inode's low 32 bits.
}

// inUse looks the segment up by its key, since after a reboot its id may be another program's.
func (m sharedMemory) inUse() bool {
	id, err := unix.SysvShmGet(int(int32(m.key)), 0, 0) //nolint:gosec // A key has 32 bits.
	if err != nil || id != m.id {
		return false
	}
	var segment unix.SysvShmDesc
	_, err = unix.SysvShmCtl(id, unix.IPC_STAT, &segment)
	return err == nil && segment.Nattch > 0
}
