package wording

import (
	"math"

	"github.com/eta/eta/core/internal/forecast"
	"github.com/eta/eta/core/internal/verdict"
)

func (e estimate) risk() (verdict.Risk, string) {
	switch e.Refusal {
	case 0:
		if e.Method == forecast.Formula {
			return e.Risk, e.formulaRisk()
		}
		return e.Risk, joinNonEmpty(", ", e.cause(), e.cost()) + "."
	case verdict.CapIsZero, verdict.CappedForAYear:
		return verdict.RiskDailyCap, "The daily run cap."
	case verdict.RunExceedsWindow, verdict.WindowsForAYear:
		return verdict.RiskUsageLimit, "The usage limits."
	case verdict.FailureStreak, verdict.RarelySucceeds, verdict.BehindFailures:
		return verdict.RiskFailures, "More runs fail the same way."
	default:
		return "", ""
	}
}

// namesRisk is false when a simulation found no cause beyond the usual spread, or its refusal has given the cause.
func (a Answer) namesRisk() bool {
	if a.BiggestRisk == nil || a.RiskCode == nil {
		return false
	}
	return a.Method == forecast.Formula || a.LikelyAt != nil && verdict.Risk(*a.RiskCode) != verdict.RiskSlowRuns
}

func (e estimate) cause() string {
	switch e.Risk {
	case verdict.RiskOverdue:
		return agree(e.Overdue, "an overdue run", count(e.Overdue, "overdue run")) + " that may be stuck"
	case verdict.RiskQuiet:
		return "a run that has shown no progress for over an hour"
	case verdict.RiskDependencies:
		return "waiting for " + e.tasksBefore()
	case verdict.RiskDispatch:
		return "waiting for the dispatcher and a free slot"
	case verdict.RiskDailyCap:
		return "waiting for the daily run cap to reset"
	case verdict.RiskUsageLimit:
		return "waiting for a usage window to reset"
	case verdict.RiskQueue:
		return "the queue ahead"
	case verdict.RiskFailures:
		return "retries"
	case verdict.RiskFewRuns:
		if e.Origin == verdict.FromGuess {
			return choose(e.Guesses == 0, "an untested guess", "a barely tested guess")
		}
		return "too little history"
	default:
		return "none stands out"
	}
}

// nearlyAll is the share of the late case from which a cost would only repeat the time. Chosen.
const nearlyAll = 0.9

func (e estimate) cost() string {
	switch {
	case e.Risk == verdict.RiskSlowRuns || e.RiskCost == 0:
		return ""
	case e.RiskCost >= nearlyAll*e.Worst:
		return "nearly all of the late case"
	}
	return "about " + Duration(roughly(e.RiskCost)) + " of the late case"
}

// roughly rounds a length to suit the word "about". It rounds up by under a tenth, so a cost below
// nearlyAll of the late case never reads as more than all of it.
func roughly(seconds float64) float64 {
	for _, step := range []struct{ from, grain float64 }{{5 * hour, hour}, {hour, 10 * minute}, {minute, 10}} {
		if seconds >= step.from {
			return math.Round(seconds/step.grain) * step.grain
		}
	}
	return seconds
}
