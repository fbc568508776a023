package main

import (
	"math/rand/v2"
	"slices"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/replay"
)

// How many of the newest runs are drawn from, and how many times the work is played. Chosen.
const resampledRuns, resampledPaths = 100, 200

// resample is the textbook bootstrap: every coming run is one of the newest runs, drawn at random.
func resample(question replay.Question, random *rand.Rand) replay.Range {
	pool := replay.Newest(question.History, resampledRuns)
	// With no success to draw, retries would never end.
	question.Retry = question.Retry && slices.ContainsFunc(pool, func(run hostabi.Run) bool { return run.Success })
	var runningPools []hostabi.Runs
	for _, elapsed := range question.Elapsed {
		runningPools = append(runningPools, longerThan(pool, elapsed))
	}
	finishes := make([]float64, resampledPaths)
	for i := range finishes {
		started := 0
		finishes[i], _ = question.Finish(func() (hostabi.Run, bool) {
			from := pool
			if started < len(runningPools) {
				from = runningPools[started]
			}
			started++
			return from[random.IntN(len(from))], true
		})
	}
	return replay.RangeOf(finishes)
}

// longerThan gives the runs that a running one may turn out like. One that has outlasted them all is half done.
func longerThan(pool hostabi.Runs, elapsed float64) hostabi.Runs {
	longer := slices.DeleteFunc(slices.Clone(pool), func(run hostabi.Run) bool { return run.DurationSeconds <= elapsed })
	if len(longer) == 0 {
		return hostabi.Runs{{DurationSeconds: 2 * elapsed, Success: true}}
	}
	return longer
}
