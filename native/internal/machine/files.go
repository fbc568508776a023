package machine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/eta/eta/internal/owner"
)

// Lock waits until no other caller holds the lock file at path. A process that dies lets go of it.
func Lock(path string) (unlock func(), err error) {
	restore, err := owner.Become(path)
	if err != nil {
		return nil, err
	}
	defer restore()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	return lockedfile.MutexAt(path).Lock()
}

// LockWithin is [Lock] with a limit, after which it gives [os.ErrDeadlineExceeded].
func LockWithin(path string, wait time.Duration) (unlock func(), err error) {
	type result struct {
		unlock func()
		err    error
	}
	locked, late := make(chan result), make(chan struct{})
	go func() {
		unlock, err := lockOrFail(path)
		select {
		case locked <- result{unlock, err}:
		case <-late:
			if err == nil {
				unlock()
			}
		}
	}()
	select {
	case got := <-locked:
		return got.unlock, got.err
	case <-time.After(wait):
		close(late)
		return nil, os.ErrDeadlineExceeded
	}
}

// lockOrFail is for a goroutine of its own, where a panic would pass by the caller's recovery.
func lockOrFail(path string) (unlock func(), err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a bug in eta: %v", cause)
		}
	}()
	return Lock(path)
}

// SameFile reports whether two paths name one file, also through links or before it exists.
func SameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return a == b || errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// Absent reports whether a path is known to lead to no file. A broken link is absent.
func Absent(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// Present reports whether a name is taken, even by a broken link.
func Present(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
