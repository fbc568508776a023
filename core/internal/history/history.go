// Package history orders and summarises lists of finished runs.
package history

import (
	"cmp"
	"slices"

	"github.com/eta/eta/core/internal/portable"
	"github.com/eta/eta/hostabi"
)

// Memory is how many of a lane's newest runs a simulation looks back on.
// Chosen: enough to hold a 1-in-100 slow run.
const Memory = 500

// End is when a run finished.
func End(run hostabi.Run) hostabi.Instant {
	return run.StartedAt + hostabi.Instant(run.DurationSeconds)
}

// Sort orders runs by start, then end, then failures first. The order is total over all that a
// run holds, so the order in which runs arrive changes nothing.
func Sort(runs []hostabi.Run) {
	if !slices.IsSortedFunc(runs, compare) {
		slices.SortFunc(runs, compare)
	}
}

func compare(a, b hostabi.Run) int {
	switch {
	case a.StartedAt != b.StartedAt:
		return cmp.Compare(a.StartedAt, b.StartedAt)
	case a.DurationSeconds != b.DurationSeconds:
		return cmp.Compare(a.DurationSeconds, b.DurationSeconds)
	case a.Success && !b.Success:
		return 1
	case b.Success && !a.Success:
		return -1
	}
	order := cmp.Or(
		cmp.Compare(a.GuessSeconds, b.GuessSeconds),
		cmp.Compare(a.Item, b.Item),
		cmp.Compare(a.Batch, b.Batch),
		cmp.Compare(a.Lane, b.Lane),
	)
	if order != 0 || a.Tags == b.Tags {
		return cmp.Or(order, cmp.Compare(a.ID, b.ID), cmp.Compare(a.Source, b.Source))
	}
	tagsOfA, _ := a.Tags.MarshalJSON() // tags are held as JSON, so this cannot fail
	tagsOfB, _ := b.Tags.MarshalJSON()
	return slices.Compare(tagsOfA, tagsOfB)
}

// WithoutRepeats keeps the first run of each id in each lane, as a store would have. It reuses the list.
func WithoutRepeats(runs []hostabi.Run) []hostabi.Run {
	type identity struct{ lane, id string }
	var seen map[identity]bool
	kept := 0
	for i := range runs {
		if runs[i].ID != "" {
			key := identity{runs[i].Lane, runs[i].ID}
			if seen[key] {
				continue
			}
			if seen == nil {
				seen = make(map[identity]bool, len(runs)-i)
			}
			seen[key] = true
		}
		if kept < i {
			runs[kept] = runs[i]
		}
		kept++
	}
	return runs[:kept]
}

// Newest is the last count entries of a list that is oldest first, or all if it has fewer.
func Newest[T any](list []T, count int) []T { return list[max(len(list)-count, 0):] }

// StartedSince is the tail of sorted runs that started at or after a time.
func StartedSince(runs []hostabi.Run, since hostabi.Instant) []hostabi.Run {
	first, _ := slices.BinarySearchFunc(runs, since, func(run hostabi.Run, at hostabi.Instant) int {
		return cmp.Compare(run.StartedAt, at)
	})
	return runs[first:]
}

// HasLength reports whether any run within a simulation's memory shows how long a run takes.
func HasLength(runs []hostabi.Run) bool {
	return slices.ContainsFunc(Newest(runs, Memory), func(run hostabi.Run) bool { return run.DurationSeconds > 0 })
}

// Streak is the number of failures in a row that sorted runs end with.
func Streak(runs []hostabi.Run) int {
	streak := 0
	for streak < len(runs) && !runs[len(runs)-1-streak].Success {
		streak++
	}
	return streak
}

// Summary describes some runs.
type Summary struct {
	Count, Successes int
	// Typical, P90 and Longest are over the lengths above zero, in seconds. They are zero with none.
	Typical, P90, Longest float64
}

// Rate is the share of successes.
func (s Summary) Rate() float64 { return float64(s.Successes) / float64(max(s.Count, 1)) }

// Summarise describes runs in any order.
func Summarise(runs []hostabi.Run) Summary {
	summary := Summary{Count: len(runs), Successes: successes(runs)}
	lengths := make([]float64, 0, len(runs))
	for i := range runs {
		if runs[i].DurationSeconds > 0 {
			lengths = append(lengths, runs[i].DurationSeconds)
		}
	}
	if len(lengths) > 0 {
		slices.Sort(lengths)
		summary.Typical = portable.Quantile(lengths, 0.5)
		summary.P90 = portable.Quantile(lengths, 0.9)
		summary.Longest = lengths[len(lengths)-1]
	}
	return summary
}

func successes(runs []hostabi.Run) int {
	count := 0
	for i := range runs {
		if runs[i].Success {
			count++
		}
	}
	return count
}
