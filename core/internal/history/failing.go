package history

import "github.com/eta/eta/hostabi"

// All chosen. The first two are also the formula's, so that both methods refuse the same broken lane.
const (
	// FailingStreak failures in a row, or a success rate under LowestRate, mean that retrying is no way to finish.
	FailingStreak = 3
	LowestRate    = 0.15
	// A lane whose newest recentRuns succeed often enough has recovered, however its day began.
	recentRuns = 20

	day = 24 * 60 * 60
)

// Failing is the simulation's rule for a lane that is broken. It is the zero value for one that is not.
type Failing struct {
	// Streak is set when the lane's last runs all failed, and otherwise Rate when too few succeed.
	Streak int
	Rate   float64
}

// Broken reports whether work that is retried has no honest ETA.
func (f Failing) Broken() bool { return f != Failing{} }

// JudgeFailures applies that rule to sorted runs.
func JudgeFailures(runs []hostabi.Run, now hostabi.Instant) Failing {
	if streak := Streak(runs); streak >= FailingStreak {
		return Failing{Streak: streak}
	}
	if !FailsOften(runs) {
		return Failing{}
	}
	// Failures from before today do not count against a lane that has run since.
	if today := StartedSince(runs, now-day); len(today) > 0 {
		runs = today
	}
	if rate := successRate(runs); len(runs) >= FailingStreak && rate < LowestRate {
		return Failing{Rate: rate}
	}
	return Failing{}
}

// FailsOften reports whether too few of the newest sorted runs succeeded. Only then do older runs bear on the rule.
func FailsOften(runs []hostabi.Run) bool {
	return len(runs) >= FailingStreak && successRate(Newest(runs, recentRuns)) < LowestRate
}

func successRate(runs []hostabi.Run) float64 { return float64(successes(runs)) / float64(len(runs)) }
