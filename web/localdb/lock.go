package localdb

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"
)

const pollEvery = 20 * time.Millisecond

// fileLock is a flock: the kernel frees it when its holders die, so none is ever stale.
type fileLock struct{ file *os.File }

// tryLock returns nil if another holds the lock.
func tryLock(path string, mode int) (*fileLock, error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDONLY, 0o600)
	if err != nil {
		return nil, err
	}
	err = syscall.Flock(int(file.Fd()), mode|syscall.LOCK_NB)
	if err == nil {
		return &fileLock{file}, nil
	}
	_ = file.Close()
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return nil, nil
	}
	return nil, fmt.Errorf("lock %s: %w", path, err)
}

func waitForLock(ctx context.Context, path string, mode int) (*fileLock, error) {
	var lock *fileLock
	err := poll(ctx, func() (done bool, err error) {
		lock, err = tryLock(path, mode)
		return lock != nil, err
	})
	return lock, err
}

func isUnlocked(path string) (bool, error) {
	lock, err := tryLock(path, syscall.LOCK_EX)
	lock.release()
	return lock != nil, err
}

// release unlocks before it closes, since a child being forked may hold a copy of the descriptor.
func (l *fileLock) release() {
	if l != nil {
		_ = syscall.Flock(int(l.file.Fd()), syscall.LOCK_UN)
		_ = l.file.Close()
	}
}

func poll(ctx context.Context, check func() (done bool, err error)) error {
	for {
		if done, err := check(); done || err != nil {
			return err
		}
		if err := sleep(ctx, pollEvery); err != nil {
			return err
		}
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
