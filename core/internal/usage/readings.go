// Package usage learns how fast a person's agent runs fill their usage windows (docs/method.md#usage-windows).
package usage

import (
	"cmp"
	"math"
	"slices"

	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/hostabi"
)

const (
	minute = 60
	day    = 24 * 60 * minute
	full   = 100

	// Readings kept of one window and of all. Chosen: one filling of a window, and four windows for each of two agents.
	keptOfWindow, keptInAll = 100, 800
	// resetJitter is how far apart two reports of one reset may be. Chosen: real ones differ by a second or so.
	resetJitter = 5 * minute
)

// Keep adds the readings that are news to those kept so far, oldest first, and changes neither list.
func Keep(kept, readings []hostabi.UsageReading) (all []hostabi.UsageReading, changed bool) {
	all = slices.Clone(kept)
	for _, reading := range readings {
		if !possible(reading) {
			continue
		}
		indexes := indexesOfWindow(all, reading)
		count := len(indexes)
		if count > 0 && !isNews(reading, all[indexes[count-1]]) {
			continue
		}
		switch {
		case count > 1 && withinAPoint(all[indexes[count-2]], all[indexes[count-1]]):
			// Fractions of a point would crowd out the older readings.
			all = slices.Delete(all, indexes[count-1], indexes[count-1]+1)
		case count >= keptOfWindow:
			all = slices.Delete(all, indexes[0], indexes[0]+1)
		}
		all = append(all, reading)
		changed = true
	}
	return history.Newest(all, keptInAll), changed
}

// possible is false too for a window that had already ended, which an idle session goes on reporting.
func possible(r hostabi.UsageReading) bool {
	untilReset := float64(r.ResetsAt - r.At)
	window := float64(r.WindowMinutes * minute)
	percentInRange := r.UsedPercent >= 0 && r.UsedPercent <= 10*full
	windowInRange := r.WindowMinutes >= 1 && r.WindowMinutes <= 366*day/minute
	return percentInRange && windowInRange && untilReset > 0 && untilReset <= window+day
}

func indexesOfWindow(readings []hostabi.UsageReading, like hostabi.UsageReading) (indexes []int) {
	for i := range readings {
		if sameWindow(readings[i], like) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func sameWindow(a, b hostabi.UsageReading) bool {
	return a.Agent == b.Agent && a.WindowMinutes == b.WindowMinutes
}

func samePeriod(a, b hostabi.UsageReading) bool {
	return math.Abs(float64(a.ResetsAt-b.ResetsAt)) <= resetJitter
}

func withinAPoint(earlier, later hostabi.UsageReading) bool {
	return samePeriod(earlier, later) && math.Round(later.UsedPercent) == math.Round(earlier.UsedPercent)
}

// isNews reports whether a reading is later than the latest of its window. Use only grows until the reset,
// so a lower reading is an old one that an idle session repeats.
func isNews(reading, latest hostabi.UsageReading) bool {
	if samePeriod(reading, latest) {
		return reading.UsedPercent > latest.UsedPercent
	}
	return reading.ResetsAt > latest.ResetsAt
}

// window is the readings of one agent's window, oldest first. It has at least one.
type window []hostabi.UsageReading

func (w window) latest() hostabi.UsageReading { return w[len(w)-1] }

// known sorts the possible readings up to now. A host need not have sifted them.
func known(readings []hostabi.UsageReading, now hostabi.Instant) []hostabi.UsageReading {
	readings = slices.DeleteFunc(slices.Clone(readings), func(r hostabi.UsageReading) bool {
		return !possible(r) || r.At > now
	})
	slices.SortStableFunc(readings, func(a, b hostabi.UsageReading) int { return cmp.Compare(a.At, b.At) })
	return history.Newest(readings, 10*keptInAll)
}

// forgotten is how long after its last known reset a window is taken to be gone, with the subscription. Chosen.
const forgotten = 14 * day

// windowsOf gives the windows that an agent still has.
func windowsOf(agent string, readings []hostabi.UsageReading, now hostabi.Instant) (windows []window) {
	var lastHeard hostabi.Instant
	for _, reading := range readings {
		if reading.Agent != agent {
			continue
		}
		lastHeard = reading.At
		at := slices.IndexFunc(windows, func(w window) bool { return sameWindow(w[0], reading) })
		if at < 0 {
			windows = append(windows, window{reading})
		} else if isNews(reading, windows[at].latest()) {
			windows[at] = append(windows[at], reading)
		}
	}
	// A window that the agent has not reported since it reset has been dropped from the subscription.
	return slices.DeleteFunc(windows, func(w window) bool {
		return w.latest().ResetsAt < max(lastHeard, now-forgotten)
	})
}
