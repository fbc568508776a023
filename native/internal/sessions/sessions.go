// Package sessions keeps live state in one small file for each session (docs/install.md#live-state). A file is
// replaced in one step, so readers take no lock, and nothing is synced: a power cut ends the runs anyway.
package sessions

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/eta/eta/core"
	"github.com/eta/eta/internal/owner"
	"github.com/eta/eta/native/internal/machine"
)

const (
	// format changes only when an older eta would misread a file.
	format = 1
	// A session with nothing running is kept apart, so that it never slows a listing.
	running, ended, drafts, locks = "running", "ended", "drafts", "locks"
	keepEnded                     = 24 * time.Hour
)

// ErrCorrupt marks a file that no eta can read.
var ErrCorrupt = errors.New("is corrupt")

// Session is the content of one file.
type Session struct {
	Format int `json:"format"`
	// Store is where its history is read and its runs are recorded.
	Store      string  `json:"store"`
	NextTickAt float64 `json:"nextTickAt"`
	// ModelOn says that State may hold task text.
	ModelOn bool `json:"modelOn,omitempty"`
	// StoppedClock says that the session was last saved under a given time, not the real one.
	StoppedClock bool            `json:"stoppedClock,omitempty"`
	State        *core.LiveState `json:"state"`
	// Process does the session's work, where that is known.
	Process machine.Process `json:"process,omitzero"`
}

// Running reports whether any of the session's runs is still going.
func (s Session) Running() bool { return s.State != nil && len(s.State.Runs) > 0 }

// Key names a session's file.
type Key string

// KeyOf makes a file name that is safe on every system, whatever the ID holds.
func KeyOf(sessionID string) Key {
	sum := sha256.Sum256([]byte(sessionID))
	return Key(hex.EncodeToString(sum[:keyLength/2]))
}

const keyLength = 32

// group names the lock. Sessions share 256 of them, because a lock file cannot safely be deleted.
func (k Key) group() string { return string(k[:2]) }

// Folder is the path of the folder that holds live state.
type Folder string

// In gives the folder of live state within eta's own folder.
func In(etaFolder string) Folder { return Folder(filepath.Join(etaFolder, "live")) }

func (f Folder) path(part string, key Key) string {
	return filepath.Join(string(f), part, string(key)+".json")
}

// Running lists the sessions that have runs going.
func (f Folder) Running() ([]Key, error) { return f.keys(running) }

func (f Folder) keys(part string) ([]Key, error) {
	entries, err := os.ReadDir(filepath.Join(string(f), part))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, unusable(err)
	}
	var keys []Key
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".json"); ok && len(name) == keyLength {
			keys = append(keys, Key(name))
		}
	}
	return keys, nil
}

// Idle says how long ago a running session was last saved.
func (f Folder) Idle(key Key) time.Duration { return age(f.path(running, key)) }

func age(path string) time.Duration {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return time.Since(info.ModTime())
}

// Load reads a session. One that does not exist has no State.
func (f Folder) Load(key Key) (Session, error) {
	for _, part := range []string{running, ended} {
		path := f.path(part, key)
		data, err := robustio.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return Session{}, unusable(err)
		}
		session, err := decode(path, data, key)
		return f.unlessReleased(key, session), err
	}
	return Session{}, nil
}

func decode(path string, data []byte, key Key) (Session, error) {
	var session Session
	err := json.Unmarshal(data, &session)
	switch {
	case session.Format > format:
		return Session{}, fmt.Errorf("the live session in %s has format %d, from a newer eta; upgrade eta, or delete that file",
			path, session.Format)
	case err != nil || session.State == nil || slices.Contains(session.State.Runs, nil) || KeyOf(session.State.SessionID) != key:
		return Session{}, fmt.Errorf("the live session in %s %w; delete that file", path, ErrCorrupt)
	}
	return session, nil
}

// Lock waits for the right to save a session.
func (f Folder) Lock(key Key, wait time.Duration) (unlock func(), err error) {
	unlock, err = machine.LockWithin(filepath.Join(string(f), locks, key.group()), wait)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another eta has kept the live session locked for %v; try again when it has finished", wait)
	}
	return unlock, unusable(err)
}

// Save replaces a session, or deletes one that has no State. The caller holds its lock.
func (f Folder) Save(key Key, session Session) error {
	session.Process.Holds = session.Process.Holds || f.Held(key)
	// No event comes late to a held session, so there is nothing to remember of its end.
	if session.State == nil || session.Process.Holds && !session.Running() {
		return unusable(errors.Join(remove(f.path(ended, key)), remove(f.path(running, key)), remove(f.draft(key))))
	}
	session.Format = format
	data, err := json.Marshal(session)
	if err != nil {
		return err
	}
	restore, err := owner.Become(string(f))
	if err != nil {
		return err
	}
	defer restore()
	draft := f.draft(key)
	if err := os.MkdirAll(filepath.Dir(draft), 0o700); err != nil {
		return unusable(err)
	}
	if err := os.WriteFile(draft, data, 0o600); err != nil {
		return unusable(errors.Join(err, remove(draft)))
	}
	// Readers look among the running files first, so even a session that has ended is put there first.
	err = move(draft, f.path(running, key))
	if err != nil || session.Running() {
		return unusable(errors.Join(err, remove(f.path(ended, key))))
	}
	f.pruneEnded(key.group())
	return unusable(move(f.path(running, key), f.path(ended, key)))
}

func (f Folder) draft(key Key) string { return f.path(drafts, key) }

// Tidy clears a file that is among the running ones but is corrupt or has no runs, and reports whether it did.
func (f Folder) Tidy(key Key, wait time.Duration) bool {
	unlock, err := f.Lock(key, wait)
	if err != nil {
		return false
	}
	defer unlock()
	session, err := f.Load(key)
	if err != nil && !errors.Is(err, ErrCorrupt) || session.Running() {
		return false
	}
	return f.Save(key, session) == nil
}

// DropDrafts removes what killed writers left, which may hold task text.
// It passes over drafts younger than minAge, whose writers are most likely at work.
func (f Folder) DropDrafts(minAge, wait time.Duration) {
	keys, _ := f.keys(drafts)
	for _, key := range keys {
		if minAge > 0 && age(f.draft(key)) < minAge {
			continue
		}
		if unlock, err := f.Lock(key, wait); err == nil {
			_ = remove(f.draft(key)) // the next call tries again
			unlock()
		}
	}
}

// pruneEnded keeps to the group whose lock is held.
func (f Folder) pruneEnded(group string) {
	keys, _ := f.keys(ended)
	for _, key := range keys {
		if path := f.path(ended, key); key.group() == group && age(path) > keepEnded {
			_ = remove(path) // the next call tries again
		}
	}
}

func move(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	return robustio.Rename(from, to) // Windows refuses while a reader has either file open
}

func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func unusable(err error) error {
	if err == nil {
		return nil
	}
	fix := "make eta's folder writable"
	if errors.Is(err, syscall.ENOSPC) {
		fix = "free some space"
	}
	if errors.Is(err, syscall.ENOTDIR) {
		fix = "move the file that stands in the folder's place"
	}
	return fmt.Errorf("cannot use the live state (%w); %s, or set ETA_HOME to another folder", err, fix)
}
