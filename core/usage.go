package core

import (
	"time"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/live"
	"github.com/eta/eta/core/internal/usage"
	"github.com/eta/eta/hostabi"
)

// KeepUsage gives what a host should keep after an agent's new readings: a bounded list without
// repeated, stale or impossible ones. It need be saved only if it changed.
func KeepUsage(kept, readings []hostabi.UsageReading) (all []hostabi.UsageReading, changed bool) {
	return usage.Keep(kept, readings)
}

// UsageStop says that a usage window is Full, or else is likely to fill before a turn ends.
type UsageStop struct {
	Full bool
	// ResumesAt is in the user's zone.
	ResumesAt time.Time
}

// UsageStopOf is nil unless one of an agent's windows stops the session that has those views, which are
// none between turns. It asks the host for runs only when a window is nearly full.
func UsageStopOf(host hostabi.Host, agent string, readings []hostabi.UsageReading, views []RunEstimateView) (*UsageStop, error) {
	source, err := evidence.Open(host, Context{})
	if err != nil {
		return nil, err
	}
	turn := usage.Turn{Now: hostabi.InstantOf(source.Now), Agent: agent}
	if len(views) > 0 {
		readout := live.Read(views[0], float64(source.Now.UnixMilli()))
		worked := readout.WorkedMs / 1000
		turn.SoFar = hostabi.Run{Lane: views[0].Lane, StartedAt: turn.Now - hostabi.Instant(worked), DurationSeconds: worked}
		turn.Left = readout.LeftMs / 1000
	}
	stop, err := usage.StopOf(turn, readings, func() ([]hostabi.Run, error) { return source.AgentRuns(readings) })
	if stop == nil {
		return nil, err
	}
	return &UsageStop{Full: stop.Full, ResumesAt: stop.ResumesAt.Time().In(source.Zone("").Location)}, nil
}
