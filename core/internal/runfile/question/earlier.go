package question

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/eta/eta/core/internal/portable"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// earlierBatches gives the lane's other batches, the newest first, each in the order in which it started.
func (log *batchLog) earlierBatches() (batches [][]*hostabi.Run) {
	places := map[string]int{}
	for i := range log.Earlier {
		run := &log.Earlier[i]
		if run.Lane != log.Lane || run.Batch == "" {
			continue
		}
		place, seen := places[run.Batch]
		if !seen {
			place = len(batches)
			places[run.Batch] = place
			batches = append(batches, nil)
		}
		batches[place] = append(batches[place], run)
	}
	for _, batch := range batches {
		slices.SortStableFunc(batch, byStart)
	}
	slices.SortStableFunc(batches, func(a, b []*hostabi.Run) int { return byStart(b[0], a[0]) })
	return batches
}

// nameByPlace gives the name of the item at each place, where it is known. An earlier batch that ran the
// same work under other names, as when a command holds a date or a setting, is given these names too.
func (log *batchLog) nameByPlace(q *queue, earlier [][]*hostabi.Run, total int) []string {
	names := make([]string, max(total, len(q.runs)))
	for place, item := range log.Items {
		names[place] = request.Name(item.Item)
	}
	// A list may hold only the part of each command that varies.
	listAgrees := q.sharesPlaces(func(place int) string { return names[place] })
	for place, run := range q.runs {
		if run != nil {
			names[place] = run.Item
		}
	}
	var renamed [][]*hostabi.Run
	for _, batch := range earlier {
		switch {
		case len(batch) < len(q.runs):
		case q.sharesPlaces(func(place int) string { return batch[place].Item }):
			for place, run := range batch[:min(len(batch), len(names))] {
				if names[place] == "" || !listAgrees && !q.finished(place) {
					names[place] = run.Item
				}
			}
			listAgrees = true
		case len(batch) == total && q.sameWork(batch):
			renamed = append(renamed, batch)
		}
	}
	for _, batch := range renamed {
		for place, run := range batch {
			names[place] = cmp.Or(names[place], "job "+strconv.Itoa(place+1))
			run.Item = names[place]
		}
	}
	return names
}

// sharesPlaces reports whether most finished runs have the name that is given for their place.
func (q *queue) sharesPlaces(nameAt func(place int) string) bool {
	shared := 0
	for place, run := range q.runs {
		if run != nil && run.Item == nameAt(place) {
			shared++
		}
	}
	return 2*shared > len(q.ends)
}

// sameWork reports whether the lengths at each place go together in the two batches, by more than chance.
// Until there are a few, it is enough that the earlier batch has none of these names.
func (q *queue) sameWork(batch []*hostabi.Run) bool {
	// Chosen.
	const few, leastCorrelation, chanceErrors = 8, 0.5, 2.5
	var now, then []float64
	names := map[string]bool{}
	for place, run := range q.runs {
		if run != nil && run.DurationSeconds > 0 && batch[place].DurationSeconds > 0 {
			now = append(now, portable.Log(run.DurationSeconds))
			then = append(then, portable.Log(batch[place].DurationSeconds))
			names[run.Item] = true
		}
	}
	if len(now) < few {
		return !slices.ContainsFunc(batch, func(run *hostabi.Run) bool { return names[run.Item] })
	}
	return correlation(now, then) > max(leastCorrelation, chanceErrors/math.Sqrt(float64(len(now))))
}

// correlation is Pearson's, or 0 if either series is constant.
func correlation(xs, ys []float64) float64 {
	count := float64(len(xs))
	var meanX, meanY float64
	for i := range xs {
		meanX += xs[i] / count
		meanY += ys[i] / count
	}
	var xy, xx, yy float64
	for i := range xs {
		x := xs[i] - meanX
		y := ys[i] - meanY
		xy += float64(x * y)
		xx += float64(x * x)
		yy += float64(y * y)
	}
	if xx == 0 || yy == 0 {
		return 0
	}
	return xy / math.Sqrt(xx*yy)
}
