package localdb

import (
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
)

// ExplainOwner adds to a failure in dir its likely cause, if a file there is another user's.
// The failure itself says only that permission was denied.
func ExplainOwner(dir string, failure error) error {
	uid, gid := os.Geteuid(), os.Getegid()
	if uid == 0 {
		// Root can open everything. PostgreSQL's account must own its home.
		dir = layout{dir: dir}.home()
		account, err := accountFor(dir)
		if err != nil {
			return failure
		}
		uid, gid = int(account.Uid), int(account.Gid)
	}
	path, owner, found := firstNotOwnedBy(uid, dir)
	if !found {
		return failure
	}
	return fmt.Errorf("%w; %s belongs to %s, as after a copy without `cp -a`: run `chown -R %d:%d %s` as root", failure, path, nameOf(owner), uid, gid, dir)
}

func firstNotOwnedBy(uid int, dir string) (path string, owner int, found bool) {
	_ = filepath.WalkDir(dir, func(at string, entry fs.DirEntry, err error) error { // It returns no error.
		if err != nil || entry.Name() == "lost+found" {
			return fs.SkipDir
		}
		if info, err := entry.Info(); err == nil && int(statOf(info).Uid) != uid {
			path, owner, found = at, int(statOf(info).Uid), true
			return fs.SkipAll
		}
		return nil
	})
	return path, owner, found
}

func nameOf(uid int) string {
	if account, err := user.LookupId(strconv.Itoa(uid)); err == nil {
		return account.Username
	}
	return fmt.Sprintf("user %d", uid)
}
