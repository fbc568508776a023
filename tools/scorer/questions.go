package main

import (
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/replay"
)

// All chosen.
const (
	// A question shows this many of the newest runs of its own lane, and of the others.
	visibleRuns, visibleOtherRuns = 500, 1000
	// With fewer runs than warmRuns, a question is cold.
	warmRuns = 5
)

// solved is a question and how many seconds the work really took.
type solved struct {
	replay.Question
	truth float64
}

// kind draws questions of one shape. A draw fails where the trace cannot answer the question.
type kind struct {
	name string
	draw func(random *rand.Rand) (solved, bool)
}

func (t trace) kinds() []kind {
	if len(t.lanes) == 0 {
		return nil
	}
	var kinds []kind
	for _, shape := range []replay.Kind{replay.Next, replay.Running, replay.Serial, replay.Parallel} {
		kinds = append(kinds, kind{shape.Name, func(random *rand.Rand) (solved, bool) {
			return t.drawWarm(shape, false, random)
		}})
	}
	kinds = append(kinds, kind{"cold", t.drawCold})
	if !t.named {
		return kinds
	}
	for _, shape := range []replay.Kind{replay.Next, replay.Running, replay.Parallel} {
		kinds = append(kinds, kind{"named " + shape.Name, func(random *rand.Rand) (solved, bool) {
			return t.drawWarm(shape, true, random)
		}})
	}
	return append(kinds, t.batchKind())
}

func (t trace) drawWarm(shape replay.Kind, named bool, random *rand.Rand) (solved, bool) {
	history, coming := t.cut(random)
	if len(history) < warmRuns {
		return solved{}, false
	}
	question, ok := replay.Ask(shape, named, history, coming, random)
	if !ok {
		return solved{}, false
	}
	if named {
		question.OtherLanes = t.otherLanes(question)
	}
	return solve(question, coming)
}

func (t trace) drawCold(random *rand.Rand) (solved, bool) {
	history, coming := t.cut(random)
	history = replay.Newest(history, 1+random.IntN(warmRuns-1))
	question, ok := replay.Ask(replay.Kind{Items: 3, Workers: 1}, false, history, coming, random)
	if !ok || len(history) == 0 {
		return solved{}, false
	}
	return solve(question, coming)
}

// cut splits a random lane as a random run starts. Runs that were then going are in neither part.
func (t trace) cut(random *rand.Rand) (history, coming hostabi.Runs) {
	lane := t.lanes[random.IntN(len(t.lanes))]
	at := random.IntN(len(lane))
	return newestEnded(lane[:at], lane[at].StartedAt, visibleRuns, ""), lane[at:]
}

func (t trace) otherLanes(question replay.Question) hostabi.Runs {
	return newestEnded(t.withItem, question.Now, visibleOtherRuns, question.Lane)
}

// newestEnded gives the newest runs that had ended by now, oldest first.
func newestEnded(runs hostabi.Runs, now hostabi.Instant, most int, exceptLane string) hostabi.Runs {
	started := sort.Search(len(runs), func(i int) bool { return runs[i].StartedAt > now })
	var ended hostabi.Runs
	for i := started - 1; i >= 0 && len(ended) < most; i-- {
		if end(runs[i]) <= now && runs[i].Lane != exceptLane {
			ended = append(ended, runs[i])
		}
	}
	slices.Reverse(ended)
	return ended
}

func end(run hostabi.Run) hostabi.Instant {
	return run.StartedAt + hostabi.Instant(run.DurationSeconds)
}

func solve(question replay.Question, coming hostabi.Runs) (solved, bool) {
	truth, ok := question.Finish(func() (hostabi.Run, bool) {
		if len(coming) == 0 {
			return hostabi.Run{}, false
		}
		run := coming[0]
		coming = coming[1:]
		return run, true
	})
	return solved{question, truth}, ok
}
