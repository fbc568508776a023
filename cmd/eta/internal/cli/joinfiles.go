package cli

import (
	"slices"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

// runKey tells one run from another, whichever file it is in and whether or not it has ended.
type runKey struct {
	lane, item, batch string
	startedAt         hostabi.Instant
}

func finishedKey(run hostabi.Run) runKey { return runKey{run.Lane, run.Item, run.Batch, run.StartedAt} }

// joinRunFiles makes one file of several. Exports overlap, so a run counts as often as it does in the file that has it most.
// A run that one file shows in progress and another has seen end counts as ended.
func joinRunFiles(files []core.RunFile) core.RunFile {
	if len(files) == 1 {
		return files[0]
	}
	type ended struct {
		runKey
		seconds float64
	}
	joined := core.RunFile{Runs: hostabi.Runs{}}
	for _, file := range files {
		joined.Runs = union(joined.Runs, file.Runs, func(run hostabi.Run) ended { return ended{finishedKey(run), run.DurationSeconds} })
	}
	for _, file := range files {
		finishedElsewhere := tally(joined.Runs, finishedKey)
		for _, run := range file.Runs {
			finishedElsewhere[finishedKey(run)]--
		}
		running := slices.DeleteFunc(file.Running, func(run core.UnfinishedRun) bool { return finishedElsewhere[runningKey(run)] > 0 })
		joined.Running = union(joined.Running, running, runningKey)
	}
	return joined
}

func runningKey(run core.UnfinishedRun) runKey {
	return runKey{run.Lane, run.Item, run.Batch, run.StartedAt}
}

// union is that of multisets.
func union[T any, K comparable](have, more []T, key func(T) K) []T {
	unmatched := tally(have, key)
	for _, value := range more {
		unmatched[key(value)]--
		if unmatched[key(value)] < 0 {
			have = append(have, value)
		}
	}
	return have
}

func tally[T any, K comparable](values []T, key func(T) K) map[K]int {
	counts := make(map[K]int, len(values))
	for _, value := range values {
		counts[key(value)]++
	}
	return counts
}
