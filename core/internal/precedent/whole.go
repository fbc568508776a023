package precedent

import (
	"slices"

	"github.com/eta/eta/hostabi"
)

// wholeBatches leaves out the batches that are cut off, by the start of the history or by now. A batch is
// suspect if it comes as near to either as the longest silence within any batch. It is left out if it is
// also smaller than the others usually are, or lacks the item that they mostly end with.
func wholeBatches(batches []*batch, from, now float64) []*batch {
	var silence float64
	var usualSize int
	for _, b := range batches {
		silence = max(silence, b.longestSilence())
		usualSize = max(usualSize, len(b.runs))
	}
	mayBeCut := func(b *batch) bool { return b.start()-silence <= from || b.end()+silence >= now }
	sure := slices.DeleteFunc(slices.Clone(batches), mayBeCut)
	if len(sure) > 0 {
		usualSize = medianSize(sure)
	}
	lastItem, closes := usualLastItem(sure)
	return slices.DeleteFunc(batches, func(b *batch) bool {
		if !mayBeCut(b) {
			return false
		}
		closed := slices.ContainsFunc(b.runs, func(run *hostabi.Run) bool { return run.Item == lastItem })
		return len(b.runs) < usualSize || (closes && !closed)
	})
}

// longestSilence is the longest time between two starts or between two ends.
func (t *timeline) longestSilence() float64 {
	var longest float64
	for i := 1; i < len(t.spans); i++ {
		betweenStarts := t.spans[i].start - t.spans[i-1].start
		betweenEnds := t.spans[t.byEnd[i]].end - t.spans[t.byEnd[i-1]].end
		longest = max(longest, betweenStarts, betweenEnds)
	}
	return longest
}

func medianSize(batches []*batch) int {
	sizes := make([]int, len(batches))
	for i, b := range batches {
		sizes[i] = len(b.runs)
	}
	slices.Sort(sizes)
	return sizes[(len(sizes)-1)/2]
}

// usualLastItem is the item that ended last in most of the batches, and in more than one.
func usualLastItem(batches []*batch) (item string, found bool) {
	counts := map[string]int{}
	for _, b := range batches {
		item = b.runs[b.byEnd[len(b.runs)-1]].Item
		counts[item]++
		if counts[item] > max(len(batches)/2, 1) {
			return item, true
		}
	}
	return "", false
}
