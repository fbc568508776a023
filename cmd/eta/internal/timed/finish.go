package timed

import (
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

// ending is how a command ended, by eta's own measure, which no step of the clock can change.
type ending struct {
	// outcome is ok, failed or stopped.
	outcome         string
	at              time.Time
	took, suspended time.Duration
}

// sample is the run to record, or nil.
func (e ending) sample(start core.LiveEvent, guessMs float64) *hostabi.Run {
	if e.outcome == "stopped" || e.took <= e.suspended {
		return nil
	}
	run := &hostabi.Run{
		Lane: start.Lane, StartedAt: hostabi.InstantOf(e.at.Add(-e.took)), DurationSeconds: (e.took - e.suspended).Seconds(),
		Success: e.outcome == "ok", ID: start.SessionID, Source: "live", Item: start.Item, Tags: start.Tags, Batch: start.Batch,
	}
	if run.Success {
		run.GuessSeconds = guessMs / 1000
	}
	return run
}
