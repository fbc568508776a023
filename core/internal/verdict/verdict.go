// Package verdict holds the terms in which both methods answer: a range and what it rests on, or the
// reason that there is none. All times are seconds from now.
package verdict

import (
	"math"

	"github.com/eta/eta/core/internal/history"
)

// FewRuns is the number of runs under which too little is known of the slow end. Chosen.
const FewRuns = 5

// Verdict is a range, or the reason that there is none.
type Verdict struct {
	Refusal Refusal
	// Streak is the number of failures in a row behind a FailureStreak.
	Streak int
	// FailingRate is the success rate behind a RarelySucceeds.
	FailingRate float64
	Basis
	Likely, Worst float64
	// Runs is how many runs the work's own items likely take, and WorstRuns how many at worst.
	Runs, WorstRuns float64
	// Overdue counts the running runs that have passed their slow mark. SlowMark is that of the first.
	Overdue  int
	SlowMark float64
	Risk     Risk
}

// RunsNeeded is Runs in whole runs.
func (v Verdict) RunsNeeded() int {
	// slack keeps a quotient such as 3.0000000001 from counting as four runs.
	const slack = 1e-9
	return int(math.Ceil(v.Runs - slack))
}

// RateUsed is the success rate that the range or the refusal rests on.
func (v Verdict) RateUsed() float64 {
	if v.Refusal == RarelySucceeds {
		return v.FailingRate
	}
	return v.ExpectedRate
}

// Refusal is why there is no range.
type Refusal int

// The refusals. Zero is none.
const (
	NothingLeft Refusal = iota + 1
	CapIsZero
	FailureStreak
	RarelySucceeds
	NoLength
	CappedForAYear
	OverAYear
	// Uncounted work has a source that could not say how much is left.
	Uncounted
	NotDispatched
	BehindFailures
	Stalled
	RunExceedsWindow
	WindowsForAYear
	// Mistaken work has a name that looks like a slip, and only unrelated lanes to go by.
	Mistaken
)

// Risk is a stable word for what is most likely to make the work late.
type Risk string

// The risks.
const (
	RiskOverdue      Risk = "run_overdue"
	RiskQuiet        Risk = "run_quiet"
	RiskDependencies Risk = "dependencies"
	RiskDispatch     Risk = "dispatch"
	RiskDailyCap     Risk = "daily_cap"
	RiskUsageLimit   Risk = "usage_limit"
	RiskQueue        Risk = "queue_ahead"
	RiskFailures     Risk = "failures"
	RiskFewRuns      Risk = "few_runs"
	RiskSlowRuns     Risk = "slow_runs"
)

// Origin is where the typical run length came from.
type Origin int

// The origins.
const (
	FromHistory Origin = iota
	FromArgument
	FromGuess
	FromElapsed
	FromOtherLanes
)

// Basis is what a forecast takes one run to be like.
type Basis struct {
	Origin Origin
	// Typical and Slow are run lengths. Typical is zero when nothing gives one.
	Typical, Slow float64
	// ObservedRate is the success rate that was seen or given, and ExpectedRate that of the coming runs.
	// Both are 1 unless RateKnown.
	ObservedRate, ExpectedRate float64
	RateKnown                  bool
	// RunsUsed counts the finished runs that these figures came from, and OtherRuns those of other lanes
	// that a length FromOtherLanes came from.
	RunsUsed, OtherRuns int
	// Wide means that too little is known of the slow end.
	Wide bool
	// Rough means that the length rests on no finished run of this work and is not known either.
	Rough bool
	// Guesses counts the earlier guesses that corrected this one.
	Guesses int
}

// SetRates takes the success rate that was given, or else that of some runs, and expects it to hold.
func (b *Basis) SetRates(outcomes history.Summary, given *float64) {
	b.RunsUsed = outcomes.Count
	b.RateKnown = given != nil || outcomes.Count > 0
	switch {
	case given != nil:
		b.ObservedRate = *given
	case outcomes.Count > 0:
		b.ObservedRate = outcomes.Rate()
	default:
		b.ObservedRate = 1
	}
	b.ExpectedRate = b.ObservedRate
}
