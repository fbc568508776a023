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

func resultOf(run hostabi.Run) result {
	return result{math.Round(run.DurationSeconds * 100), run.Success}
}

// unstoredPast gives the runs that no subagent lane has, whatever the role, and moves those that an
// earlier reading filed under another role.
func unstoredPast(conn *sqlite3.Conn, runs []PastRun) (unstored []PastRun, err error) {
	lanes := rangeOfPrefix("subagent:")
	stored, err := readStored(conn, inLaneRange, lanes.first, lanes.end)
	if err != nil {
		return nil, err
	}
	var moves [][]any
	for i, partner := range matchPast(runs, stored).partners {
		run := runs[i]
		switch {
		case partner == noPartner:
			unstored = append(unstored, run)
		case stored[partner].Source == run.Source && stored[partner].Lane != run.Lane:
			moves = append(moves, []any{run.Lane, stored[partner].row})
		}
	}
	const move = "UPDATE OR IGNORE runs SET lane = ? WHERE id = ?"
	return unstored, executeEach(conn, move, len(moves), func(i int) []any { return moves[i] })
}

// pastRules take two records with the same result for one run, the surest first.
var pastRules = []func(run PastRun, stored storedRun) bool{
	func(run PastRun, stored storedRun) bool {
		return math.Abs(float64(stored.StartedAt-run.StartedAt)) <= startSlack
	},
	// An earlier reading may have dated it by another copy of its message, or by a crash.
	func(run PastRun, stored storedRun) bool {
		return !run.Overlooked && stored.Source == run.Source
	},
}

func matchPast(runs []PastRun, stored []storedRun) matching {
	withResult := map[result][]int{}
	for i, run := range stored {
		key := resultOf(run.Run)
		withResult[key] = append(withResult[key], i)
	}
	matches := newMatching(len(runs), len(stored))
	for _, same := range pastRules {
		for i, run := range runs {
			for _, candidate := range withResult[resultOf(run.Run)] {
				if matches.isMatched(i) {
					break
				}
				if same(run, stored[candidate]) {
					matches.pair(i, candidate)
				}
			}
		}
	}
	return matches
}
