package fileid

import "golang.org/x/sys/unix"

func inodeAndBirth(path string) (inode uint64, born int64, err error) {
	var stat unix.Stat_t
	err = unix.Stat(path, &stat)
	return stat.Ino, stat.Btim.Nano(), err
}
