package sessions

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/eta/eta/core"
	"github.com/eta/eta/native/internal/machine"
)

// All sessions here are invented.
func session(t *testing.T, id string, going bool) Session {
	t.Helper()
	runs := "[]"
	if going {
		runs = `[{"runId": "own", "lane": "build"}]`
	}
	var state core.LiveState
	must(t, json.Unmarshal(fmt.Appendf(nil, `{"version": 1, "sessionId": %q, "runs": %s}`, id, runs), &state))
	return Session{Store: "runs.db", State: &state}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
}

func backdate(t *testing.T, path string, by time.Duration) {
	t.Helper()
	must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-by)))
}

// wantIn checks which parts of the folder have a file for a session.
func wantIn(t *testing.T, folder Folder, key Key, want ...string) {
	t.Helper()
	got := slices.DeleteFunc([]string{running, ended, drafts, alive},
		func(part string) bool { return machine.Absent(folder.path(part, key)) })
	if !slices.Equal(got, want) {
		t.Errorf("the session has files in %q, want %q", got, want)
	}
}

func TestASessionMovesBetweenRunningAndEnded(t *testing.T) {
	const id = "../any: name"
	folder, key := In(t.TempDir()), KeyOf(id)
	for _, going := range []bool{true, false, true} {
		must(t, folder.Save(key, session(t, id, going)))
		loaded, err := folder.Load(key)
		must(t, err)
		keys, err := folder.Running()
		must(t, err)
		if loaded.State.SessionID != id || loaded.Store != "runs.db" || loaded.Running() != going || slices.Contains(keys, key) != going {
			t.Errorf("going %v: loaded %+v, listed %q", going, loaded, keys)
		}
		wantIn(t, folder, key, map[bool]string{true: running, false: ended}[going])
	}
	must(t, folder.Save(key, Session{}))
	wantIn(t, folder, key)
}

func TestReadingCreatesNothing(t *testing.T) {
	folder := In(t.TempDir())
	loaded, err := folder.Load(KeyOf("a"))
	must(t, err)
	keys, err := folder.Running()
	must(t, err)
	if loaded.State != nil || len(keys) > 0 || machine.Present(string(folder)) {
		t.Errorf("loaded %+v, listed %q, or made the folder", loaded, keys)
	}
}

func TestTidyClearsCorruptFilesAndKeepsNewerOnes(t *testing.T) {
	for content, corrupt := range map[string]bool{
		``:                         true,
		`{"format": 1, "state": {`: true,
		`{"format": 1}`:            true,
		`{"format": 1, "state": {"sessionId": "another", "runs": [{}]}}`: true,
		`{"format": 1, "state": {"sessionId": "a", "runs": [null]}}`:     true,
		`{"format": 2, "state": "of another shape"}`:                     false,
	} {
		folder, key := In(t.TempDir()), KeyOf("a")
		path := folder.path(running, key)
		put(t, path, content)
		_, err := folder.Load(key)
		if err == nil || errors.Is(err, ErrCorrupt) != corrupt || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v", content, err)
		}
		cleared := folder.Tidy(key, time.Second)
		if cleared != corrupt || machine.Absent(path) != corrupt {
			t.Errorf("%s: cleared is %v", content, cleared)
		}
	}
}

func TestTheLockLosesNoUpdateAndReadersSeeWholeFiles(t *testing.T) {
	const writers = 16
	folder, key := In(t.TempDir()), KeyOf("a")
	must(t, folder.Save(key, session(t, "a", true)))
	increment := func() error {
		if _, err := folder.Load(key); err != nil {
			return err
		}
		unlock, err := folder.Lock(key, time.Minute)
		if err != nil {
			return err
		}
		defer unlock()
		loaded, err := folder.Load(key)
		if err != nil {
			return err
		}
		loaded.NextTickAt++
		return folder.Save(key, loaded)
	}
	var group errgroup.Group
	for range writers {
		group.Go(increment)
	}
	must(t, group.Wait())
	if loaded, _ := folder.Load(key); loaded.NextTickAt != writers {
		t.Errorf("%v of %d updates were kept", loaded.NextTickAt, writers)
	}
}

func TestABusyLockNamesItsCause(t *testing.T) {
	folder, key := In(t.TempDir()), KeyOf("a")
	unlock, err := folder.Lock(key, time.Second)
	must(t, err)
	defer unlock()
	if _, err := folder.Lock(key, 10*time.Millisecond); err == nil || !strings.Contains(err.Error(), "another eta has kept") {
		t.Errorf("got %v", err)
	}
}

func TestOldEndedSessionsArePrunedUnderTheirOwnLock(t *testing.T) {
	folder, key := In(t.TempDir()), KeyOf("a")
	inGroup := func(group, fill string) Key { return Key(group + strings.Repeat(fill, keyLength-2)) }
	old, young, otherGroup := inGroup(key.group(), "1"), inGroup(key.group(), "2"), inGroup("00", "3")
	for other, ago := range map[Key]time.Duration{old: 2 * keepEnded, young: keepEnded / 2, otherGroup: 2 * keepEnded} {
		put(t, folder.path(ended, other), "{}")
		backdate(t, folder.path(ended, other), ago)
	}
	must(t, folder.Save(key, session(t, "a", false)))
	wantIn(t, folder, old)
	wantIn(t, folder, young, ended)
	wantIn(t, folder, otherGroup, ended)
}

func TestOnlyOldDraftsAreDroppedUnlessAllAreAskedFor(t *testing.T) {
	folder, old, young := In(t.TempDir()), KeyOf("old"), KeyOf("young")
	put(t, folder.draft(old), "task text")
	put(t, folder.draft(young), "task text")
	backdate(t, folder.draft(old), time.Hour)
	folder.DropDrafts(time.Minute, time.Second)
	wantIn(t, folder, old)
	wantIn(t, folder, young, drafts)
	folder.DropDrafts(0, time.Second)
	wantIn(t, folder, young)
}

func TestAHeldSessionLastsAsLongAsItsHolder(t *testing.T) {
	folder, key := In(t.TempDir()), KeyOf("a")
	release, err := folder.Hold(key)
	must(t, err)
	must(t, folder.Save(key, session(t, "a", true)))
	held, err := folder.Load(key)
	if err != nil || !held.Running() {
		t.Fatalf("while held: %+v, %v", held, err)
	}
	release()
	wantIn(t, folder, key)

	// A killed holder leaves its files, and no lock.
	put(t, folder.path(alive, key), "")
	must(t, folder.Save(key, held))
	if left, err := folder.Load(key); err != nil || left.Running() {
		t.Errorf("after a kill: %+v, %v", left, err)
	}
	wantIn(t, folder, key)
}
