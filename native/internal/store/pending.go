package store

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/owner"
)

// pendingRun is a finished run in a file of its own beside the store. Writing one takes no lock. Reads
// show it, and the next write takes it in. It always has an ID, so taking it in twice does no harm.
type pendingRun struct {
	Run  hostabi.Run     `json:"run"`
	Keep int             `json:"keep"`
	At   hostabi.Instant `json:"at"`

	path string
}

const pendingEnding = ".json"

// pendingFolder exists only while it has files, so that a look usually costs one failed call.
func (s Store) pendingFolder() string { return s.realPath() + "-pending" }

func (s Store) pendingPath(run hostabi.Run) string {
	name := sha256.Sum256([]byte(run.Lane + "\x00" + run.ID))
	return filepath.Join(s.pendingFolder(), fmt.Sprintf("%x%s", name[:16], pendingEnding))
}

// spool makes a run safe without waiting for any other process, and gives its file.
func (s Store) spool(run hostabi.Run, keep int, now hostabi.Instant) (path string, err error) {
	if run.ID == "" {
		run.ID = strings.ToLower(rand.Text()[:16])
	}
	path = s.pendingPath(run)
	data, err := json.Marshal(pendingRun{Run: run, Keep: keep, At: now})
	if err != nil {
		return "", err
	}
	if err := owner.Require(s.Path); err != nil {
		return "", err
	}
	restore, err := owner.Become(s.Path)
	if err != nil {
		return "", err
	}
	defer restore()
	// A writer removes the folder whenever it finds it empty.
	const attempts = 100
	for range attempts {
		err = writePending(path, data)
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrExist) {
			break
		}
	}
	return path, err
}

// writePending syncs last, so that a kill during a slow sync does not lose the run.
func writePending(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), "draft-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(data)
	if err := errors.Join(err, draft.Close()); err != nil {
		return err
	}
	if err := robustio.Rename(draft.Name(), path); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return nil // it has been taken in already
	}
	return errors.Join(file.Sync(), file.Close())
}

// pending lists the runs that wait, and the files that never will be runs: those that a kill or a power cut left half written.
func (s Store) pending() (runs []pendingRun, broken []string) {
	folder := s.pendingFolder()
	entries, _ := os.ReadDir(folder) // usually there is none
	for _, entry := range entries {
		run := pendingRun{path: filepath.Join(folder, entry.Name())}
		if !strings.HasSuffix(run.path, pendingEnding) {
			if isAbandonedDraft(entry) {
				broken = append(broken, run.path)
			}
			continue
		}
		data, err := robustio.ReadFile(run.path)
		if err != nil {
			continue // another process has taken it in
		}
		if json.Unmarshal(data, &run) != nil || run.Run.ID == "" || run.Keep < 1 {
			broken = append(broken, run.path)
			continue
		}
		runs = append(runs, run)
	}
	return runs, broken
}

func isAbandonedDraft(entry fs.DirEntry) bool {
	info, err := entry.Info()
	return err == nil && strings.HasPrefix(entry.Name(), "draft-") && time.Since(info.ModTime()) > time.Hour
}

func (s Store) hasPending() bool {
	_, err := os.Stat(s.pendingFolder())
	return err == nil
}

// dropPending lets a failure go, since the next write tries again.
func (s Store) dropPending(paths ...string) {
	for _, path := range paths {
		_ = os.Remove(path)
	}
	_ = os.Remove(s.pendingFolder()) // only if it is empty
}
