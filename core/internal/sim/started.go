package sim

import (
	"cmp"
	"slices"

	"github.com/eta/eta/core/internal/model"
	"github.com/eta/eta/core/internal/plan"
)

// Working out what a run has left is costly, so an item's scenarios share a few elapsed times, and
// fewer when many items have started. Both are chosen.
const (
	mostElapsedPerItem = 8
	mostElapsedPerPlan = 256
)

// prepareStarted works out what is left of the items that have already started in some scenario.
func (s *Simulator) prepareStarted() {
	var started []*item
	for i := range s.items {
		it := &s.items[i]
		if it.Count > 0 && slices.ContainsFunc(it.Scenarios, func(one plan.Scenario) bool { return one.Elapsed > 0 }) {
			started = append(started, it)
		}
	}
	for _, it := range started {
		groups := min(max(mostElapsedPerPlan/len(started), 1), mostElapsedPerItem)
		it.remainingIn = remainingByScenario(it, groups, s.paths)
	}
}

// remainingByScenario splits the scenarios into equal groups by elapsed time. Each goes by its median.
func remainingByScenario(it *item, groups, cases int) [][]model.Result {
	var indexes []int
	for index, scenario := range it.Scenarios {
		if scenario.Elapsed > 0 {
			indexes = append(indexes, index)
		}
	}
	slices.SortStableFunc(indexes, func(a, b int) int {
		return cmp.Compare(it.Scenarios[a].Elapsed, it.Scenarios[b].Elapsed)
	})
	byScenario := make([][]model.Result, len(it.Scenarios))
	var remaining []model.Result
	var elapsed float64
	for group := range slices.Chunk(indexes, (len(indexes)-1)/groups+1) {
		median := it.Scenarios[group[len(group)/2]].Elapsed
		if median != elapsed {
			elapsed = median
			remaining = it.work.prediction.Remaining(elapsed, cases)
		}
		for _, index := range group {
			byScenario[index] = remaining
		}
	}
	return byScenario
}
