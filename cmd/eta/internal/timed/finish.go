package timed

import (
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

// finishEvent carries the measured length if the clock has stepped back, since the tracker would then
// record too short a run.
func finishEvent(outcome string, took time.Duration, start core.LiveEvent, view core.RunEstimateView, now time.Time) core.LiveEvent {
	event := core.LiveEvent{Type: "finish", Outcome: outcome}
	byTheClock := now.Sub(time.UnixMilli(int64(start.At)))
	if outcome != "stopped" && took > byTheClock+time.Second {
		event.Sample = &hostabi.Run{
			Lane: start.Lane, StartedAt: hostabi.InstantOf(now.Add(-took)), DurationSeconds: took.Seconds() - view.WaitMs/1000,
			Success: outcome == "ok", Source: "live",
		}
	}
	return event
}
