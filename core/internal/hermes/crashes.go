package hermes

import (
	"slices"

	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/hostabi"
)

// crashes are failed runs that Hermes closed when it found the worker gone. That may be days after the
// work stopped, so each one's length is only an upper bound.
type crashes []hostabi.Run

// addOutcomes adds the crashes to some runs as failures with no length, and sorts them all.
func (c crashes) addOutcomes(runs []hostabi.Run) []hostabi.Run { return c.addCutTo(runs, 0) }

// addStandIns is for a simulation, in which a failure must take some time: each crash takes that of a
// typical run, within its bound. Taking none would read as a huge spread of lengths.
func (c crashes) addStandIns(runs []hostabi.Run) []hostabi.Run {
	return c.addCutTo(runs, history.Summarise(runs).Typical)
}

func (c crashes) addCutTo(runs []hostabi.Run, seconds float64) []hostabi.Run {
	runs = slices.Clone(runs)
	for _, crash := range c {
		crash.DurationSeconds = min(crash.DurationSeconds, seconds)
		runs = append(runs, crash)
	}
	history.Sort(runs)
	return runs
}
