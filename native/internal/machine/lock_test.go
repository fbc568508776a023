package machine

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"
)

func TestAFreeLockNeedsNoWait(t *testing.T) {
	unlock, err := LockWithin(filepath.Join(t.TempDir(), "lock"), 0)
	if err != nil {
		t.Fatal(err)
	}
	unlock()
}

func TestLocksExcludeTheReleasedBinary(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	released := lockedfile.MutexAt(path) // the lock that it takes
	unlockReleased, err := released.Lock()
	if err != nil {
		t.Fatal(err)
	}
	if _, err := LockWithin(path, 20*time.Millisecond); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("while the released binary held the lock, got %v", err)
	}
	unlockReleased()

	// The wait that was given up is still in the queue, and must let go when its turn comes.
	unlock, err := LockWithin(path, time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	taken := make(chan error, 1)
	go func() {
		unlockReleased, err := released.Lock()
		if err == nil {
			unlockReleased()
		}
		taken <- err
	}()
	select {
	case err := <-taken:
		t.Fatalf("the released binary did not wait: %v", err)
	case <-time.After(50 * time.Millisecond):
	}
	unlock()
	if err := <-taken; err != nil {
		t.Fatal(err)
	}
}

func TestLifeEndsWhenItsLockIsLetGo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "alive", "one")
	stop, err := ShowLife(path)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := ShowLife(path); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a second holder got %v", err)
	}
	if LifeEnded(path) {
		t.Error("ended while held")
	}
	stop()
	if !LifeEnded(path) || Present(path) {
		t.Error("not ended, or not removed, once let go")
	}
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if !LifeEnded(path) {
		t.Error("the file of a killed holder shows life")
	}
}
