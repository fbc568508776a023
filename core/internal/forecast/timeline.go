package forecast

import (
	"slices"

	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/core/internal/portable"
)

// Timing is an item's median start and end, if it is Expected.
type Timing struct {
	Expected   bool
	Start, End float64
}

// timeline is nil unless spans were kept. It sorts them, so that they no longer go by path.
func (p *paths) timeline() (timings []Timing) {
	for i, starts := range p.starts {
		var timing Timing
		if p.plan.Items[i].Expected() && len(starts) > 0 {
			timing = Timing{Expected: true, Start: median(starts), End: median(p.ends[i])}
		}
		timings = append(timings, timing)
	}
	return timings
}

// chain finds the awaited items, each waiting for the one before, that hold up the finish longest: the
// longest path through the dependencies, with time on the critical path as each item's length. It gives
// those of them that pass a test.
func (p *paths) chain(shown func(*plan.Item) bool) (chain []int) {
	if p.critical == nil {
		return nil
	}
	const none = -1
	items := p.plan.Items
	totals := make([]float64, len(items))
	before := make([]int, len(items))
	last := none
	for _, i := range p.plan.Dependencies().Sorted() {
		before[i] = none
		for _, parent := range items[i].After {
			if !items[i].Running && totals[parent] > totals[i] {
				totals[i] = totals[parent]
				before[i] = parent
			}
		}
		if items[i].Awaited {
			totals[i] += p.critical[i]
		}
		if last == none || totals[i] > totals[last] {
			last = i
		}
	}
	for i := last; i != none; i = before[i] {
		if items[i].Expected() && shown(&items[i]) {
			chain = append(chain, i)
		}
	}
	slices.Reverse(chain)
	return chain
}

// median sorts its values.
func median(values []float64) float64 {
	slices.Sort(values)
	return portable.Quantile(values, 0.5)
}
