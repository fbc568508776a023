package machine

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/eta/eta/internal/owner"
)

// Lock waits until no other caller holds the lock file at path. A process that dies lets go of it.
func Lock(path string) (unlock func(), err error) { return takeLock(path, 0, (*flock.Flock).Lock) }

// LockWithin is [Lock] with a limit, after which it gives [context.DeadlineExceeded].
func LockWithin(path string, wait time.Duration) (unlock func(), err error) {
	// However short the wait, a free lock is taken.
	unlock, err = takeLock(path, 0, lockIfFree)
	if !errors.Is(err, errHeld) {
		return unlock, err
	}
	return queueForLock(path, wait)
}

var errHeld = errors.New("the lock is held")

func lockIfFree(lock *flock.Flock) error {
	locked, err := lock.TryLock()
	if err == nil && !locked {
		return errHeld
	}
	return err
}

// queueForLock waits in the kernel. Hundreds of processes that polled would starve the one that holds the lock.
func queueForLock(path string, wait time.Duration) (unlock func(), err error) {
	type result struct {
		unlock func()
		err    error
	}
	ctx, cancel := context.WithTimeout(context.Background(), wait)
	defer cancel()
	results := make(chan result)
	go func() {
		unlock, err := Lock(path)
		select {
		case results <- result{unlock, err}:
		case <-ctx.Done():
			if err == nil {
				unlock()
			}
		}
	}()
	select {
	case got := <-results:
		return got.unlock, got.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// takeLock creates the lock file if need be, as the owner of its folder, and has acquire lock it.
func takeLock(path string, openFlags int, acquire func(*flock.Flock) error) (unlock func(), err error) {
	restore, err := owner.BecomeIn(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	defer restore()
	lock := flock.New(path, flock.SetFlag(os.O_RDWR|os.O_CREATE|openFlags), flock.SetPermissions(0o666))
	if err := acquire(lock); err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil // a lock that stays goes with the process
}

// ShowLife holds a lock on a new file until stop is called or this process dies. Unlike a process id, the
// lock cannot be reused, and it means the same in every container. Child processes do not inherit it.
func ShowLife(path string) (stop func(), err error) {
	unlock, err := takeLock(path, os.O_EXCL, (*flock.Flock).Lock)
	if err != nil {
		if !errors.Is(err, fs.ErrExist) {
			_ = os.Remove(path) // a file that was made but not locked would say that this process has died
		}
		return nil, err
	}
	return func() {
		unlock()
		_ = os.Remove(path) // a file that stays is not locked, which says the same
	}, nil
}

// LifeEnded reports whether the process that called [ShowLife] has let go or died. It is false when in doubt.
func LifeEnded(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer func() { _ = lock.Close() }()
	free, err := lock.TryRLock()
	return free || errors.Is(err, fs.ErrNotExist)
}
