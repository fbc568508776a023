package trend

import (
	"maps"
	"math"
	"slices"

	"github.com/eta/eta/core/internal/portable"
	"github.com/eta/eta/hostabi"
)

// All chosen.
const (
	// leastFactor is the smallest change of length that is worth saying.
	leastFactor = 1.1
	// trimShare is the usual one for Yuen's test.
	trimShare = 0.2
	// An item recurs when it has this many runs.
	recurringRuns = 4
)

// showsLength leaves out failures: they often end early, and a lane that breaks has not become faster.
func showsLength(run hostabi.Run) bool { return run.Success && run.DurationSeconds > 0 }

// itemSet holds the names that are measured apart. All other runs count as the one item "".
type itemSet map[string]bool

// recurringItems is empty unless several items recur, and they make up most of the runs.
func recurringItems(days []day) itemSet {
	counts := map[string]int{}
	var all, recurring int
	for _, day := range days {
		for _, run := range day.runs {
			if showsLength(run) {
				counts[run.Item]++
				all++
			}
		}
	}
	items := itemSet{}
	for name, count := range counts {
		if name != "" && count >= recurringRuns {
			items[name] = true
			recurring += count
		}
	}
	if len(items) < 2 || 2*recurring < all {
		return nil
	}
	return items
}

// lengths describes the runs of some days, item by item.
type lengths struct {
	runs int
	// names are sorted, so that sums come out the same every time.
	names []string
	items map[string]itemLength
}

type itemLength struct {
	runs          int
	share, median float64
}

func (s itemSet) lengthsOf(days []day) lengths {
	result := lengths{items: map[string]itemLength{}}
	byItem := map[string][]float64{}
	for _, day := range days {
		for _, run := range day.runs {
			if !showsLength(run) {
				continue
			}
			name := run.Item
			if !s[name] {
				name = ""
			}
			byItem[name] = append(byItem[name], run.DurationSeconds)
			result.runs++
		}
	}
	for name, seconds := range byItem {
		slices.Sort(seconds)
		result.items[name] = itemLength{len(seconds), float64(len(seconds)) / float64(result.runs), portable.Quantile(seconds, 0.5)}
	}
	result.names = slices.Sorted(maps.Keys(byItem))
	return result
}

// average is the mean length, with each run as long as its item's median.
func (l lengths) average() float64 { return l.averageAt(l) }

// averageAt is the average of the same mix of items, at their lengths elsewhere.
func (l lengths) averageAt(other lengths) (seconds float64) {
	for _, name := range l.names {
		seconds += float64(l.items[name].share * other.items[name].median)
	}
	return seconds
}

// judgeLength looks for a change in the days' lengths, and in those lengths with each day's mix of items
// taken out. The second finds a slower item that the changing mix would drown.
func judgeLength(days []day, items itemSet) Finding {
	days = slices.DeleteFunc(slices.Clone(days), func(d day) bool { return !slices.ContainsFunc(d.runs, showsLength) })
	overall := items.lengthsOf(days)
	plain := make([]float64, len(days))
	unmixed := make([]float64, len(days))
	for i := range days {
		today := items.lengthsOf(days[i : i+1])
		plain[i] = portable.Log(today.average())
		unmixed[i] = plain[i] - portable.Log(today.averageAt(overall))
	}
	return latestChange(days, func(from int) (*Change, int) {
		if at, rose, found := findStep(unmixed[from:]); found {
			change := items.compare(days[from:], at, rose)
			if change.Parts != nil && moved(change.After-change.Parts.Own, change.After, rose) {
				return change, from + at
			}
		}
		if at, rose, found := findStep(plain[from:]); found {
			change := items.compare(days[from:], at, rose)
			if moved(change.Before, change.After, rose) {
				return change, from + at
			}
		}
		return nil, 0
	})
}

// moved reports whether a length went up, or down, by enough to be worth saying.
func moved(before, after float64, up bool) bool {
	if up {
		return after >= before*leastFactor
	}
	return before >= after*leastFactor
}

// findStep fits one clear step to a series, by least absolute deviations.
func findStep(series []float64) (at int, rose, found bool) {
	backward := slices.Clone(series)
	slices.Reverse(backward)
	head, tail := deviations(series), deviations(backward)
	fit := func(at int) float64 { return -head[at] - tail[len(series)-at] }
	score := func(at int) float64 { return welchScore(series[:at], series[at:], trimShare) }
	at, found = bestSplit(len(series), fit, func(at int) bool { return math.Abs(score(at)) >= clearScore })
	return at, found && score(at) > 0, found
}

// deviations gives, for each count of first values, the sum of their distances from their median.
func deviations(values []float64) []float64 {
	sums := make([]float64, len(values)+1)
	var sorted []float64
	for i, value := range values {
		place, _ := slices.BinarySearch(sorted, value)
		sorted = slices.Insert(sorted, place, value)
		median := sorted[len(sorted)/2]
		for _, seen := range sorted {
			sums[i+1] += math.Abs(seen - median)
		}
	}
	return sums
}

// compare sets the days from an index on against those before it.
func (s itemSet) compare(days []day, at int, rose bool) *Change {
	before, after := s.lengthsOf(days[:at]), s.lengthsOf(days[at:])
	change := &Change{From: days[0].date, Since: days[at].date, Before: before.average(), After: after.average(), Rose: rose}
	var items []Item
	for _, name := range slices.Sorted(maps.Keys(s)) {
		was, is := before.items[name], after.items[name]
		items = append(items, Item{Name: name, Before: was.median, After: is.median, ShareBefore: was.share, ShareAfter: is.share})
	}
	change.Parts = change.decompose(items)
	if change.Parts != nil {
		change.Items = change.blame(items, func(name string) int { return min(before.items[name].runs, after.items[name].runs) })
	}
	return change
}
