package usage

import (
	"slices"

	"github.com/eta/eta/hostabi"
)

// Turn is an agent's turn in progress. One with no seconds left stands for a session between turns.
type Turn struct {
	Now   hostabi.Instant
	Agent string
	// SoFar is the turn as a run that ends now, and Left the seconds that it likely has to go.
	SoFar hostabi.Run
	Left  float64
}

// Stop says that a usage window is Full, or else is likely to fill before a turn ends.
type Stop struct {
	Full      bool
	ResumesAt hostabi.Instant
}

// StopOf is nil when no window stops the turn. It calls pastRuns only for a window that might.
func StopOf(turn Turn, readings []hostabi.UsageReading, pastRuns func() ([]hostabi.Run, error)) (*Stop, error) {
	account := accountOf(turn.Agent, known(readings, turn.Now), turn.Now)
	account.windows = slices.DeleteFunc(account.windows, func(w window) bool { return !w.withinReach(turn) })
	if len(account.windows) == 0 {
		return nil, nil
	}
	runs, err := pastRuns()
	if err != nil {
		return nil, err
	}
	runs = account.runsBeside(runs)
	var stop *Stop
	for _, w := range account.windows {
		latest := w.latest()
		rate := w.percentPerSecond(append(slices.Clip(runs), turn.SoFar))
		use := float64(rate * turn.secondsBefore(latest.ResetsAt))
		if latest.UsedPercent+use < full || w.paidPast(runs) {
			continue
		}
		if stop == nil {
			stop = &Stop{}
		}
		stop.Full = stop.Full || latest.UsedPercent >= full
		stop.ResumesAt = max(stop.ResumesAt, latest.ResetsAt)
	}
	return stop, nil
}

func (t Turn) secondsBefore(reset hostabi.Instant) float64 { return min(t.Left, float64(reset-t.Now)) }

// reachSteps is how many of the latest steps bound a window's rate of use. Chosen.
const reachSteps = 20

// withinReach reports whether the turn would fill the window at twice its steepest recent rise.
func (w window) withinReach(turn Turn) bool {
	latest := w.latest()
	if latest.ResetsAt <= turn.Now {
		return false
	}
	left := turn.secondsBefore(latest.ResetsAt)
	var steepest float64
	for i := max(len(w)-reachSteps, 1); i < len(w) && left > 0; i++ {
		rise := w[i].UsedPercent - w[i-1].UsedPercent
		// A long step may be mostly idle time, so it counts whole.
		times := max(left/max(float64(w[i].At-w[i-1].At), 1), 1)
		steepest = max(steepest, rise*times)
	}
	return latest.UsedPercent+float64(2*steepest) >= full
}
