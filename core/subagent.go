package core

import (
	"time"

	"github.com/eta/eta/core/internal/hermes"
	"github.com/eta/eta/hostabi"
)

// SubagentRun turns what Hermes reports of a delegated child into a run in the lane subagent:<role>.
// It reports false for a child that is no sample: one that was interrupted or took no time.
func SubagentRun(role, status string, seconds float64, ended time.Time) (hostabi.Run, bool) {
	return hermes.SubagentRun(role, status, seconds, hostabi.InstantOf(ended))
}
