package store

import (
	"math"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
)

// startSlack is how many seconds apart the hook and Hermes's own history may date one run.
const startSlack = 2

// PastRun is a subagent run from Hermes's history.
type PastRun struct {
	hostabi.Run
	// Overlooked says that the first kind of reading could not see it.
	Overlooked bool
}

// result is a run's length, in Hermes's hundredths of a second, and its outcome.
type result struct {
	length  float64
	success bool
}

func resultOf(seconds float64, success bool) result {
	return result{math.Round(seconds * 100), success}
}

type storedChild struct {
	row          int64
	start        float64
	lane, source string
	taken        bool
}

// unstoredPast gives the runs that no subagent lane has, whatever the role, and moves those that an
// earlier reading filed under another role.
func unstoredPast(conn *sqlite3.Conn, runs []PastRun) (unstored []PastRun, err error) {
	stored := map[result][]*storedChild{}
	const children = "SELECT duration_s, ok, id, started_at, lane, source FROM runs WHERE lane GLOB 'subagent:*'"
	err = eachRow(conn, children, func(row *sqlite3.Stmt) {
		key := resultOf(row.ColumnFloat(0), row.ColumnBool(1))
		child := storedChild{row: row.ColumnInt64(2), start: row.ColumnFloat(3), lane: row.ColumnText(4), source: row.ColumnText(5)}
		stored[key] = append(stored[key], &child)
	})
	if err != nil {
		return nil, err
	}
	var moves [][]any
	pair := func(runs []PastRun, same func(PastRun, *storedChild) bool) (left []PastRun) {
		for _, run := range runs {
			child := takeChild(stored[resultOf(run.DurationSeconds, run.Success)], run, same)
			if child == nil {
				left = append(left, run)
			} else if child.source == run.Source && child.lane != run.Lane {
				moves = append(moves, []any{run.Lane, child.row})
			}
		}
		return left
	}
	unstored = pair(runs, func(run PastRun, child *storedChild) bool {
		return math.Abs(child.start-float64(run.StartedAt)) <= startSlack
	})
	// An earlier reading may have dated it by another copy of its message, or by a crash.
	unstored = pair(unstored, func(run PastRun, child *storedChild) bool {
		return !run.Overlooked && child.source == run.Source
	})
	const move = "UPDATE OR IGNORE runs SET lane = ? WHERE id = ?"
	return unstored, executeEach(conn, move, len(moves), func(i int) []any { return moves[i] })
}

func takeChild(children []*storedChild, run PastRun, same func(PastRun, *storedChild) bool) *storedChild {
	for _, child := range children {
		if !child.taken && same(run, child) {
			child.taken = true
			return child
		}
	}
	return nil
}
