package wording

import (
	"fmt"

	"github.com/eta/eta/core/internal/forecast"
)

func (e estimate) risk() (forecast.Risk, string) {
	switch e.Refusal {
	case 0:
		return e.Risk, e.riskText() + e.riskCost() + "."
	case forecast.CapIsZero, forecast.CappedForAYear:
		return forecast.RiskDailyCap, "The daily run cap."
	case forecast.FailureStreak, forecast.RarelySucceeds, forecast.BehindFailures:
		return forecast.RiskFailures, "More runs fail the same way."
	default:
		return "", ""
	}
}

// riskCost is left out for a cost too small to plan around.
func (e estimate) riskCost() string {
	if e.RiskCost < 60 {
		return ""
	}
	return " (" + Duration(e.RiskCost) + " of the worst case)"
}

func (e estimate) riskText() string {
	switch e.Risk {
	case forecast.RiskOverdue:
		return fmt.Sprintf("%s %s passed the slow mark of %s and may be stuck",
			count(e.Overdue, "run"), agree(e.Overdue, "has", "have"), Duration(e.Slow))
	case forecast.RiskQuiet:
		return quietWords
	case forecast.RiskDependencies:
		return "This work waits for " + count(e.Before, "task") + " of other assignees"
	case forecast.RiskDispatch:
		return "Tasks wait for a free slot and the dispatcher's next tick"
	case forecast.RiskDailyCap:
		return "The daily run cap runs out, and what is left waits for its reset"
	case forecast.RiskQueue:
		return fmt.Sprintf("%s %s queued ahead of this work", count(e.work.Ahead, "run"), agree(e.work.Ahead, "is", "are"))
	case forecast.RiskFailures:
		return fmt.Sprintf("About %s of the coming runs are expected to fail and be run again", percent(1-e.Rate))
	case forecast.RiskFewRuns:
		if e.Origin == forecast.FromGuess {
			return "There are too few earlier guesses to show how far off one can be"
		}
		return "There are too few runs to show how slow one can be"
	default:
		return "Runs take longer than usual"
	}
}
