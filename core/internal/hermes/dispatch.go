package hermes

import (
	"cmp"
	"slices"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// By default Hermes takes a run for stale after four hours, once it has had no heartbeat for one.
const staleTimeout, heartbeatGap = 4 * 60 * 60, 60 * 60

// Dispatch is the dispatcher's settings with Hermes's defaults filled in. A cap of zero is no cap.
type Dispatch struct {
	hostabi.Dispatch
	// FromMemory says that MaxInProgress was derived, not set.
	FromMemory bool
	// BoardCap is MaxSpawn as a cap.
	BoardCap int
}

func newDispatch(given *hostabi.Dispatch) Dispatch {
	d := Dispatch{Dispatch: request.Or(given, hostabi.Dispatch{})}
	d.MaxInProgress = max(d.MaxInProgress, 0)
	d.MaxInProgressPerProfile = max(d.MaxInProgressPerProfile, 0)
	d.BoardCap = max(request.Or(d.MaxSpawn, 0), 0)
	d.FromMemory = d.MaxInProgress == 0 && d.MemoryMiB > 0
	if d.FromMemory {
		// Hermes allows a worker for each 512 MiB, from 2 to 8.
		d.MaxInProgress = min(max(d.MemoryMiB/512, 2), 8)
	}
	// The bounds on the interval are eta's own, and keep the count of ticks finite.
	interval := cmp.Or(max(d.IntervalSeconds, 0), 60)
	d.IntervalSeconds = min(max(interval, 0.001), 86400)
	d.FailureLimit = cmp.Or(max(d.FailureLimit, 0), 2)
	d.AutoDecomposePerTick = cmp.Or(max(d.AutoDecomposePerTick, 0), 3)
	return d
}

// ReviewsByHand reports whether a review waits for a person.
func (d Dispatch) ReviewsByHand() bool { return !request.Or(d.ReviewDispatch, true) }

func (d Dispatch) decomposes() bool { return request.Or(d.AutoDecompose, true) }

func (d Dispatch) spawnsNothing() bool { return d.MaxSpawn != nil && *d.MaxSpawn <= 0 }

func (d Dispatch) mayClaim(assignee string) bool {
	isAssignee := func(name string) bool { return ProfileName(name) == assignee }
	return d.DispatchProfiles == nil || slices.ContainsFunc(d.DispatchProfiles, isAssignee)
}

// requeuesSilent reports whether a run of that age is taken back when it has no heartbeat.
func (d Dispatch) requeuesSilent(elapsed float64) bool {
	timeout := request.Or(d.StaleTimeoutSeconds, staleTimeout)
	return timeout > 0 && elapsed >= float64(timeout)
}
