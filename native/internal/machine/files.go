package machine

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// Lock waits until no other caller holds the lock file at path. A process that dies lets go of it.
func Lock(path string) (unlock func(), err error) {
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
		unlock, err := Lock(path)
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

// ReplaceFile writes a private file in one step.
func ReplaceFile(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // keeps a link into a dotfiles folder
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+"-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(data)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// SameFile reports whether two paths name one file, also through links or before it exists.
func SameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return a == b || errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
