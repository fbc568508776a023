package main

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/replay"
)

const fewestBatchRuns = 20

// batchMoment is when some share of a batch's runs had ended.
type batchMoment struct {
	lane, batch hostabi.Runs
	share       float64
}

// batchKind draws without replacement, since a trace has few batches.
func (t trace) batchKind() kind {
	moments := t.batchMoments()
	return kind{"named batch", func(random *rand.Rand) (solved, bool) {
		if len(moments) == 0 {
			return solved{}, false
		}
		at := random.IntN(len(moments))
		moment := moments[at]
		moments = slices.Delete(moments, at, at+1)
		return t.askAt(moment)
	}}
}

func (t trace) batchMoments() []batchMoment {
	var moments []batchMoment
	for _, lane := range t.lanes {
		batches := map[string]hostabi.Runs{}
		for _, run := range lane {
			batches[run.Batch] = append(batches[run.Batch], run)
		}
		for _, name := range slices.Sorted(maps.Keys(batches)) {
			if name == "" || len(batches[name]) < fewestBatchRuns {
				continue
			}
			for _, share := range []float64{0.02, 0.25, 0.5, 0.75} {
				moments = append(moments, batchMoment{lane, batches[name], share})
			}
		}
	}
	return moments
}

// askAt lists what was left of the batch. The truth is its real end, idle gaps included.
func (t trace) askAt(moment batchMoment) (solved, bool) {
	var ends []hostabi.Instant
	for _, run := range moment.batch {
		ends = append(ends, end(run))
	}
	slices.Sort(ends)
	now := ends[int(moment.share*float64(len(ends)))]
	left := slices.DeleteFunc(slices.Clone(moment.batch), func(run hostabi.Run) bool { return end(run) <= now })
	if len(left) == 0 {
		return solved{}, false
	}
	question := replay.Question{
		Lane:    left[0].Lane,
		Now:     now,
		History: newestEnded(moment.lane, now, visibleRuns, ""),
		Items:   len(left),
		Workers: mostAtOnce(moment.batch, ends, now),
		Listed:  replay.List(left),
		Batch:   left[0].Batch,
	}
	for _, run := range left {
		if run.StartedAt <= now {
			question.Elapsed = append(question.Elapsed, float64(now-run.StartedAt))
		}
	}
	question.OtherLanes = t.otherLanes(question)
	return solved{question, float64(ends[len(ends)-1] - now)}, true
}

// mostAtOnce is the most runs that had gone at once by now.
func mostAtOnce(runs hostabi.Runs, sortedEnds []hostabi.Instant, now hostabi.Instant) int {
	most := 1
	ended := 0
	for i, run := range runs {
		if run.StartedAt > now {
			break
		}
		for ended < len(sortedEnds) && sortedEnds[ended] <= run.StartedAt {
			ended++
		}
		most = max(most, i+1-ended)
	}
	return most
}
