package precedent

import (
	"cmp"
	"slices"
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
		// Runs that the caller does not list hide part of the width, until whole waves have ended.
		return started > 2*b.width && current.width < b.widthOfFirst(started)
	}
	if b.widthOfFirst(b.width) == b.width {
		filling := b.spans[b.width-1].start - b.start() + b.longestHandover
		return l.now-current.start() > filling
	}
	return started > 2*current.width && current.width < b.widthOfFirst(started)
}
