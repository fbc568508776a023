package wording

import (
	"fmt"

	"github.com/eta/eta/core/internal/verdict"
)

func (e estimate) risk() (verdict.Risk, string) {
	switch e.Refusal {
	case 0:
		return e.Risk, e.riskText() + e.riskCost() + "."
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

// riskCost is left out for a cost too small to plan around.
func (e estimate) riskCost() string {
	if e.RiskCost < 60 {
		return ""
	}
	return " (" + Duration(e.RiskCost) + " of the worst case)"
}

func (e estimate) riskText() string {
	switch e.Risk {
	case verdict.RiskOverdue:
		return fmt.Sprintf("%s %s passed the slow mark of %s and may be stuck",
			count(e.Overdue, "run"), agree(e.Overdue, "has", "have"), Duration(e.SlowMark))
	case verdict.RiskQuiet:
		return quietWords
	case verdict.RiskDependencies:
		return "This work waits for " + count(e.work.Reach.Before, "task") + " of other assignees"
	case verdict.RiskDispatch:
		return "Tasks wait for a free slot and the dispatcher's next tick"
	case verdict.RiskDailyCap:
		return "The daily run cap runs out, and what is left waits for its reset"
	case verdict.RiskUsageLimit:
		return "A usage window fills up, and what is left waits for its reset"
	case verdict.RiskQueue:
		return fmt.Sprintf("%s %s queued ahead of this work", count(e.work.Ahead, "run"), agree(e.work.Ahead, "is", "are"))
	case verdict.RiskFailures:
		return fmt.Sprintf("About %s of the coming runs are expected to fail and be run again", percent(1-e.Rate))
	case verdict.RiskFewRuns:
		if e.Origin == verdict.FromGuess {
			return "There are too few earlier guesses to show how far off one can be"
		}
		return "There are too few runs to show how slow one can be"
	default:
		return "Runs take longer than usual"
	}
}
