package store

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ncruces/go-sqlite3"
)

// seemingLarge numbers the store's next rows as if it had held many.
func seemingLarge(t *testing.T, s Store) Store {
	check(t, asAnotherProgram(t, s, fmt.Sprint("UPDATE sqlite_sequence SET seq = ", largeStore)).Close())
	return s
}

func TestLargeStoreGainsTheLaneTableAndAnswersAlike(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	runs := variedRuns(random, 120)
	runs[119].Lane = "only once"
	s := storeWith(t, runs[:60]...)
	if layoutOf(t, s).hasLaneTable() {
		t.Fatal("a small store has the table")
	}
	importInto(t, seemingLarge(t, s), runs[60:90])
	if found := layoutOf(t, s); !found.hasLaneTable() || found.version != 1 {
		t.Fatalf("%+v", found)
	}
	importInto(t, s, runs[90:])
	wantReferenceAnswers(t, s, runs, random)
}

func TestLaneTableFollowsOtherPrograms(t *testing.T) {
	s := seemingLarge(t, storeWith(t, variedRuns(rand.New(rand.NewPCG(1, 2)), 60)...))
	check(t, s.Append(runAt("a", 100), keepAll, testNow))
	wantScanned := func(after string) {
		t.Helper()
		check(t, s.read(func(conn *sqlite3.Conn, found layout) error {
			want, err := scanLanes(conn, everyLane)
			check(t, err)
			got, err := lanesIn(conn, found, s.stamp(), everyLane)
			check(t, errors.Join(err, countRuns(conn, want), countRuns(conn, got)))
			if !slices.Equal(got, want) {
				t.Fatalf("after %s:\ngot  %+v\nwant %+v", after, got, want)
			}
			return err
		}))
	}
	for _, sql := range []string{
		"INSERT INTO runs (lane, started_at, duration_s, ok) VALUES ('aa', 1, 1, 1), ('aa', 2, 1, 1), ('b', 900, 1, 1)",
		"DELETE FROM runs WHERE lane = 'a/x'",
		"UPDATE OR IGNORE runs SET lane = 'renamed' WHERE lane = 'ab'",
		"UPDATE runs SET started_at = started_at + 1000 WHERE lane = 'b'",
		"DROP TRIGGER lane_lost; DELETE FROM runs WHERE lane = 'b'",
		"DELETE FROM runs",
	} {
		check(t, asAnotherProgram(t, s, sql).Close())
		wantScanned(sql)
		check(t, s.Append(runAt("a", 200), keepAll, testNow))
		wantScanned("eta's write that followed " + sql)
		if !layoutOf(t, s).hasLaneTable() {
			t.Fatal("no table after", sql)
		}
	}
}
