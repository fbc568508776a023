package core

import (
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// LaneName gives the name under which a lane is stored: trimmed, at most 120 characters, "default" when empty.
func LaneName(name string) string { return request.LaneName(name) }

// StorableRun gives a run as a store should keep it, with its names in their normal form. It refuses a
// run that could never count, such as one that ends before it starts.
func StorableRun(run hostabi.Run) (hostabi.Run, error) {
	run = request.NormalRun(run)
	if flaw := request.LastingFlawOf(run); flaw != request.NoFlaw {
		return run, request.Errorf(request.InvalidArgument, "a run in lane %q %s; correct its times", run.Lane, flaw)
	}
	return run, nil
}
