package store

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
)

func TestTrimShortcutsAgreeWithTheRule(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	batches := []string{"", "b1", "b2", "b3", "b4"}
	check(t, newStore(t).write(func(conn *sqlite3.Conn) error {
		left := func(lane string) (runs hostabi.Runs) {
			stored, err := readStored(conn, "lane = ?", lane)
			check(t, err)
			for _, run := range stored {
				run.Lane = ""
				runs = append(runs, run.Run)
			}
			return runs
		}
		for range 500 {
			check(t, conn.Exec("DELETE FROM runs"))
			from := random.IntN(2)
			used := batches[from : from+1+random.IntN(len(batches)-from)]
			for range random.IntN(12) {
				run := runAt("quick", float64(1+random.IntN(6)))
				run.DurationSeconds = pick(random, 30.0, 60)
				run.Batch = pick(random, used...)
				check(t, insert(conn, run))
				run.Lane = "plain"
				check(t, insert(conn, run))
			}
			keep := 1 + random.IntN(8)
			check(t, trim(conn, "quick", keep, testNow))
			check(t, trimInOrder(conn, "plain", keep, latestRowsFirst))
			if got, want := left("quick"), left("plain"); !slices.Equal(got, want) {
				t.Fatalf("keeping %d:\ngot  %+v\nwant %+v", keep, got, want)
			}
		}
		return nil
	}))
}

func TestLaneKeepsItsLatestBatchesWhole(t *testing.T) {
	s := newStore(t)
	var runs hostabi.Runs
	for i, batch := range []string{"b1", "b1", "b2", "b2", "b3", "b3", "b4"} {
		run := runAt("a", float64(1+i))
		run.Batch = batch
		check(t, s.Append(run, 1, testNow))
		runs = append(runs, run)
	}
	wantRuns(t, s, runs[2:]...)
}

func TestRunAfterTheClockSteppedBackIsKept(t *testing.T) {
	s := storeWith(t, runAt("a", 900), runAt("a", 1000))
	check(t, s.Append(runAt("a", 100), 2, 200))
	wantRuns(t, s, runAt("a", 100), runAt("a", 1000))
}
