// Package order sorts with one copy of the algorithm. Go compiles slices.SortFunc afresh for each element
// type, and those copies added 19 kB to the gzipped .wasm.
package order

import (
	"cmp"
	"slices"
)

// Sort is slices.SortStableFunc.
func Sort[T any](list []T, compare func(a, b T) int) {
	if slices.IsSortedFunc(list, compare) {
		return
	}
	unsorted := slices.Clone(list)
	for to, from := range places(len(list), func(a, b int) int { return compare(unsorted[a], unsorted[b]) }) {
		list[to] = unsorted[from]
	}
}

func places(count int, compare func(a, b int) int) []int {
	places := make([]int, count)
	for i := range places {
		places[i] = i
	}
	slices.SortFunc(places, func(a, b int) int { return cmp.Or(compare(a, b), a-b) })
	return places
}
