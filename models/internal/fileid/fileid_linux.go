package fileid

import (
	"time"

	"golang.org/x/sys/unix"
)

// inodeAndBirth gives a birth of zero where the file system keeps none.
func inodeAndBirth(path string) (inode uint64, born int64, err error) {
	var stat unix.Statx_t
	err = unix.Statx(unix.AT_FDCWD, path, 0, unix.STATX_INO|unix.STATX_BTIME, &stat)
	return stat.Ino, time.Unix(stat.Btime.Sec, int64(stat.Btime.Nsec)).UnixNano(), err
}
