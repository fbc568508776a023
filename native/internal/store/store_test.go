package store

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
)

// All the runs in these tests are invented.

const (
	keepAll = 1_000_000
	testNow = hostabi.Instant(2e9)

	hermesTables = `PRAGMA journal_mode=wal;
CREATE TABLE runs (id INTEGER PRIMARY KEY AUTOINCREMENT, lane TEXT NOT NULL, started_at REAL NOT NULL,
  duration_s REAL NOT NULL, ok INTEGER NOT NULL, source TEXT NOT NULL DEFAULT 'manual');
CREATE INDEX runs_lane ON runs(lane, started_at);`
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newStore(t testing.TB) Store {
	return Store{Path: filepath.Join(t.TempDir(), "data.db"), Wait: 50 * time.Millisecond}
}

func storeWith(t testing.TB, runs ...hostabi.Run) Store {
	t.Helper()
	s := newStore(t)
	importInto(t, s, runs)
	return s
}

func importInto(t testing.TB, s Store, files ...hostabi.Runs) []Outcome {
	t.Helper()
	outcomes, err := s.Import(files, keepAll, func(int, int) {})
	check(t, err)
	return outcomes
}

func runAt(lane string, start float64) hostabi.Run {
	return hostabi.Run{Lane: lane, StartedAt: hostabi.Instant(start), DurationSeconds: 60, Success: true, Source: "manual"}
}

func allRuns(t testing.TB, s Store) hostabi.Runs {
	t.Helper()
	runs, err := s.Runs(hostabi.RunsQuery{})
	check(t, err)
	return runs
}

func wantRuns(t testing.TB, s Store, want ...hostabi.Run) {
	t.Helper()
	if got := allRuns(t, s); !slices.Equal(got, want) {
		t.Fatalf("got  %+v\nwant %+v", got, want)
	}
}

// asAnotherProgram runs SQL on the file, and keeps its connection until the test ends or closes it.
func asAnotherProgram(t testing.TB, s Store, sql string) *sqlite3.Conn {
	t.Helper()
	conn, err := sqlite3.Open(s.Path)
	check(t, err)
	t.Cleanup(func() { conn.Close() })
	check(t, conn.Exec(sql))
	return conn
}

func layoutOf(t testing.TB, s Store) (found layout) {
	t.Helper()
	check(t, s.read(func(_ *sqlite3.Conn, inspected layout) error {
		found = inspected
		return nil
	}))
	return found
}

func TestReadingCreatesAndChangesNothing(t *testing.T) {
	s := newStore(t)
	wantRuns(t, s)
	if exists(s.Path) {
		t.Fatal("reading made the store")
	}
	check(t, asAnotherProgram(t, s, hermesTables+"INSERT INTO runs (lane, started_at, duration_s, ok) VALUES ('a', 1, 60, 1)").Close())
	before, err := os.ReadFile(s.Path)
	check(t, err)
	wantRuns(t, s, runAt("a", 1))
	after, err := os.ReadFile(s.Path)
	check(t, err)
	if !bytes.Equal(before, after) {
		t.Fatal("reading changed the file")
	}
}

func TestEachMigrationSeesWhatTheLastOneAdded(t *testing.T) {
	var seen layout
	watch := migration{
		needed: func(layout) bool { return true },
		apply: func(_ *sqlite3.Conn, found layout) error {
			seen = found
			return nil
		},
	}
	real := migrations
	t.Cleanup(func() { migrations = real })
	migrations = slices.Insert(slices.Clone(real), 1, watch)

	s := newStore(t)
	check(t, asAnotherProgram(t, s, hermesTables).Close())
	check(t, s.Append(runAt("a", 1), keepAll, testNow))
	if seen.version != 1 || !seen.has("guess_s", "run_id") || seen.has("item") {
		t.Fatalf("the second step saw %+v", seen)
	}
}

func TestBatchIndexIsAddedAndServesOtherWriters(t *testing.T) {
	first := runAt("a", 1)
	first.Batch = "monday"
	s := storeWith(t, first)
	check(t, asAnotherProgram(t, s, "DROP INDEX runs_batch").Close()) // as earlier releases made the file
	wantInBatch := func(count int) {
		t.Helper()
		runs, err := s.Runs(hostabi.RunsQuery{Batch: "monday"})
		if err != nil || len(runs) != count {
			t.Fatal(runs, err)
		}
	}
	wantInBatch(1)

	check(t, s.Append(runAt("b", 2), keepAll, testNow))
	if found := layoutOf(t, s); !found.hasObjects("runs_batch") || found.version != 1 {
		t.Fatalf("after a write: %+v", found)
	}
	asAnotherProgram(t, s, "INSERT INTO runs (lane, started_at, duration_s, ok, batch) VALUES ('c', 3, 60, 1, 'monday')")
	wantInBatch(2)
}

func TestForgetAndRetractTakeOnlyWhatIsNamed(t *testing.T) {
	named := runAt("ab", 3)
	named.ID = "x"
	s := storeWith(t, runAt("a", 1), runAt("a", 2), named, runAt("ab", 4))
	if removed, err := s.Forget("a"); removed != 2 || err != nil {
		t.Fatal(removed, err)
	}
	check(t, s.Retract("ab", "x"))
	wantRuns(t, s, runAt("ab", 4))
}

func TestClearGuessesKeepsToItsLanes(t *testing.T) {
	var runs hostabi.Runs
	for _, lane := range []string{"p", "p/a", "p/b", "q"} {
		run := runAt(lane, 1)
		run.GuessSeconds = 30
		runs = append(runs, run)
	}
	s := storeWith(t, runs...)
	if cleared, err := s.ClearGuesses(hostabi.RunsQuery{Prefix: "p/"}); cleared != 2 || err != nil {
		t.Fatal(cleared, err)
	}
	wantRuns(t, s, runs[0], runAt("p/a", 1), runAt("p/b", 1), runs[3])
}

func TestLockedStoreTakesInAPendingRunOnce(t *testing.T) {
	s := storeWith(t, runAt("a", 1))
	holder := asAnotherProgram(t, s, "BEGIN IMMEDIATE")
	if err := s.Append(runAt("a", 2), keepAll, testNow); err == nil || !strings.Contains(err.Error(), "locked") {
		t.Fatal(err)
	}
	late := runAt("a", 3)
	late.ID = "late"
	check(t, s.Deliver(late, keepAll, testNow))
	wantRuns(t, s, runAt("a", 1), late)

	check(t, holder.Close())
	wantRuns(t, s, runAt("a", 1), late)
	if s.hasPending() {
		t.Fatal("a read of the free store left the run pending")
	}
}
