package hermes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eta/eta/core/internal/lanename"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// SubagentLane is the lane of Hermes's delegated children that have a role.
func SubagentLane(role string) string {
	return request.LaneName(lanename.DelegatePrefix + cmp.Or(strings.TrimSpace(role), "leaf"))
}

// SubagentRun reports false for a child that says nothing of how long one takes.
func SubagentRun(role, status string, seconds float64, ended hostabi.Instant) (hostabi.Run, bool) {
	run := hostabi.Run{
		Lane:            SubagentLane(role),
		StartedAt:       ended - hostabi.Instant(seconds),
		DurationSeconds: seconds,
		Success:         status == "completed",
	}
	ranToItsEnd := slices.Contains([]string{"completed", "failed", "error", "timeout"}, status)
	return run, ranToItsEnd && seconds > 0 && run.StartedAt > 0
}
