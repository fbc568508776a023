package timed

import (
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native"
)

// countdownHost gives a forecast only the runs that the countdown goes by. A quick failure would
// otherwise count as meeting the deadline.
type countdownHost struct {
	*native.Host
	now    time.Time
	worked time.Duration
}

// Runs leaves out the quick failures.
func (h countdownHost) Runs(query hostabi.RunsQuery) (hostabi.History, error) {
	history, err := h.Host.Runs(query)
	history.Runs = core.CountdownRuns(history.Runs, h.now, h.worked)
	return history, err
}
