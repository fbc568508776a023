package model

import "github.com/eta/eta/core/internal/portable"

// resample is systematic resampling. It turns weighted values, whose chances sum to one, into some
// equally likely cases, and gives the index of each case's value.
func resample(values int, chanceOf func(index int) float64, cases int) []int {
	indexes := make([]int, cases)
	index := 0
	cumulative := chanceOf(0)
	for i := range indexes {
		for index < values-1 && cumulative < portable.Middle(i, cases) {
			index++
			cumulative += chanceOf(index)
		}
		indexes[i] = index
	}
	return indexes
}
