// Package replay asks the core questions whose true answers are known, and measures its forecasts.
package replay

import (
	"math/rand/v2"
	"slices"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

// Kind is the shape of a question.
type Kind struct {
	Name           string
	Items, Workers int
	// Running says that the one item is part-way through.
	Running bool
}

// The kinds that any lane can be asked.
var (
	Next     = Kind{Name: "next", Items: 1, Workers: 1}
	Running  = Kind{Name: "running", Items: 1, Workers: 1, Running: true}
	Serial   = Kind{Name: "serial", Items: 8, Workers: 1}
	Parallel = Kind{Name: "parallel", Items: 24, Workers: 4}
)

// Question is some work that is left, and all that was known when it was asked about.
type Question struct {
	Lane string
	Now  hostabi.Instant
	// History is the lane's finished runs, oldest first, and OtherLanes those of other lanes.
	History, OtherLanes hostabi.Runs
	Items, Workers      int
	Retry               bool
	// Elapsed is how many seconds each of the first items has been running.
	Elapsed []float64
	// Listed gives each item's name and tags, or is empty.
	Listed []core.Item
	Batch  string
}

// Ask makes the question that is asked as the first of the coming runs starts. A named question lists
// those runs, and so retries none. A running question is asked a while later; ok is false if the run
// had ended by then.
func Ask(kind Kind, named bool, history, coming hostabi.Runs, random *rand.Rand) (q Question, ok bool) {
	if len(coming) < kind.Items {
		return Question{}, false
	}
	q = Question{
		Lane:    coming[0].Lane,
		Now:     coming[0].StartedAt,
		History: history,
		Items:   kind.Items,
		Workers: kind.Workers,
		Retry:   !named && !kind.Running,
	}
	if kind.Running {
		// Drawn without a look at the run, so that the question gives away only that it is still going.
		elapsed := recentMedian(history) * (0.05 + 2.45*random.Float64())
		if elapsed >= coming[0].DurationSeconds {
			return Question{}, false
		}
		q.Elapsed = []float64{elapsed}
		q.Now += hostabi.Instant(elapsed)
	}
	if !named {
		return q.Anonymous(), true
	}
	q.Listed = List(coming[:kind.Items])
	return q, true
}

func recentMedian(history hostabi.Runs) float64 {
	var lengths []float64
	for _, run := range Newest(history, 20) {
		lengths = append(lengths, run.DurationSeconds)
	}
	return RangeOf(lengths).Likely
}

// Newest gives the last runs, at most count of them.
func Newest(runs hostabi.Runs, count int) hostabi.Runs { return runs[max(len(runs)-count, 0):] }

// List gives what was known of runs before they started.
func List(runs hostabi.Runs) []core.Item {
	items := make([]core.Item, len(runs))
	for i, run := range runs {
		items[i] = core.Item{Item: run.Item, Tags: run.Tags}
	}
	return items
}

// Anonymous is the same question with no names, tags or batches.
func (q Question) Anonymous() Question {
	q.Listed = nil
	q.OtherLanes = nil
	q.Batch = ""
	q.History = slices.Clone(q.History)
	for i := range q.History {
		run := &q.History[i]
		run.Item = ""
		run.Tags = hostabi.Tags{}
		run.Batch = ""
	}
	return q
}

// Forecast asks the core, by the method given. ok is false if the answer has no range.
func (q Question) Forecast(method string) (forecast Range, ok bool, err error) {
	args := core.EstimateArgs{
		Lane:           q.Lane,
		RemainingItems: &q.Items,
		Lanes:          &q.Workers,
		RetryFailures:  &q.Retry,
		Items:          slices.Clone(q.Listed),
		Batch:          q.Batch,
		Method:         method,
	}
	for i, seconds := range q.Elapsed {
		if i < len(args.Items) {
			args.Items[i].RunningMinutes = new(seconds / 60)
		} else {
			args.RunningMinutes = append(args.RunningMinutes, seconds/60)
		}
	}
	world := &core.World{Now: &q.Now, Timezone: "UTC", Runs: slices.Concat(q.History, q.OtherLanes)}
	answer, err := core.Estimate(nil, core.Request[core.EstimateArgs]{Args: args, Context: core.Context{World: world}})
	if err != nil || answer.LikelySeconds == nil {
		return Range{}, false, err
	}
	return Range{Likely: *answer.LikelySeconds, Worst: *answer.WorstSeconds}, true, nil
}
