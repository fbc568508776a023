package forecast

import (
	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/core/internal/sim"
	"github.com/eta/eta/core/internal/verdict"
)

// A cause is worth naming from this share of the worst case up. Chosen.
const leastRiskShare = 0.1

// nameRisk names the cause that takes the most time on the paths around the worst case. The usual spread is none.
// Too few runs cost whatever the other causes leave unexplained between the likely finish and the worst.
func (f *Forecast) nameRisk(work *evidence.Work, typical, late sim.Outcome) {
	if work.Kanban != nil && f.Overdue > 0 {
		f.Risk = verdict.RiskOverdue
		f.RiskCost = min(late.OverdueDelay, f.Worst)
		return
	}
	waiting := waitingRisk(work)
	unexplained := func(o sim.Outcome) float64 {
		rest := o.Finish - o.FailureDelay - o.OverdueDelay - o.Held[plan.DailyCap] - o.Held[plan.UsageWindow]
		if waiting != "" {
			rest -= o.Idle
		}
		return rest
	}
	f.Risk = verdict.RiskSlowRuns
	if f.Wide {
		f.Risk = verdict.RiskFewRuns
		f.RiskCost = max(unexplained(late)-unexplained(typical), 0)
	}
	consider := func(risk verdict.Risk, cost float64) {
		if risk != "" && cost > max(f.RiskCost, leastRiskShare*f.Worst) {
			f.Risk = risk
			f.RiskCost = cost
		}
	}
	// Failures that this lane has never shown are part of having too few runs, or of bad luck.
	if f.ObservedRate < 1 {
		consider(verdict.RiskFailures, late.FailureDelay)
	}
	consider(waiting, late.Idle)
	consider(verdict.RiskDailyCap, late.Held[plan.DailyCap])
	consider(verdict.RiskUsageLimit, late.Held[plan.UsageWindow])
	consider(verdict.RiskOverdue, late.OverdueDelay)
	// The paths around the worst case include later ones.
	f.RiskCost = min(f.RiskCost, f.Worst)
}

// waitingRisk is what to blame for the time in which none of the work is running, if anything.
func waitingRisk(work *evidence.Work) verdict.Risk {
	switch {
	case work.Reach.Before > 0:
		return verdict.RiskDependencies
	case work.Ahead > 0:
		return verdict.RiskQueue
	case work.Kanban != nil:
		return verdict.RiskDispatch
	}
	return ""
}
