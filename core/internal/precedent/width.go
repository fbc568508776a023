package precedent

import (
	"cmp"
	"slices"

	"github.com/eta/eta/hostabi"
)

// workers is how many runs go at once. A pool keeps the middle one of its last three widths, unless this
// batch shows another. In a pipeline the delays hold the waits for runners, so the width is only a bound.
func (l *lane) workers() int {
	width := l.current.width
	if !l.pool {
		for _, b := range l.earlier {
			width = max(width, b.width)
		}
		return width
	}
	latest := slices.Clone(l.earlier[:min(len(l.earlier), 3)])
	slices.SortStableFunc(latest, func(a, b *batch) int { return cmp.Compare(a.width, b.width) })
	usual := latest[len(latest)/2]
	if width > 0 && l.narrowerThan(usual) {
		return width
	}
	return max(width, usual.width)
}

// narrowerThan reports whether this batch has had the time to grow as wide as an earlier one, and has not.
func (l *lane) narrowerThan(b *batch) bool {
	current := l.current
	started := len(current.runs)
	if !l.watched {
		return started > 2*b.width && l.looksNarrowerThan(b)
	}
	if b.widthOfFirst(b.width) == b.width {
		filling := b.spans[b.width-1].start - b.start() + b.longestHandover
		return l.now-current.start() > filling
	}
	return started > 2*current.width && current.width < b.widthOfFirst(started)
}

// looksNarrowerThan goes by finished runs alone. A worker that is still on its first run does not show in
// them, so until the longest run has had time to end, only a clear difference counts.
func (l *lane) looksNarrowerThan(b *batch) bool {
	finished := len(l.current.runs)
	var longest float64
	for _, run := range b.runs {
		longest = max(longest, run.DurationSeconds)
	}
	if l.now-l.current.start() > float64(longest*l.slowdown) {
		return l.current.width < b.widthOfFirst(finished)
	}
	var firstToEnd []*hostabi.Run
	for _, run := range b.byEnd[:min(finished, len(b.runs))] {
		firstToEnd = append(firstToEnd, b.runs[run])
	}
	return 4*l.current.width <= 3*batchOf(firstToEnd).width
}
