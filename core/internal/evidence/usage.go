package evidence

import (
	"slices"

	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/lanename"
	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/core/internal/usage"
	"github.com/eta/eta/hostabi"
)

// addLearnedLimits adds the user's usage windows to the plan of work on their agent lanes. If all have
// room for the work it adds none, which leaves the answer as it is without them.
func (p *planner) addLearnedLimits() error {
	if !p.takesLearnedLimits() {
		return nil
	}
	runs, err := p.source.AgentRuns(p.Usage)
	if err != nil {
		return err
	}
	// The lane's own runs give its length and its model, however long ago they were.
	if len(runs) > 0 {
		older := len(p.Runs) - len(history.StartedSince(p.Runs, runs[0].StartedAt))
		runs = slices.Concat(p.Runs[:older], runs)
	}
	question := usage.Question{
		Now: p.now, Readings: p.Usage, Runs: runs, Lane: p.Name, Length: p.Length, Running: len(p.Running),
	}
	if len(p.listed) > 0 {
		question.Tags = p.listed[0].Tags
	}
	var windows []plan.Allowance
	for _, limit := range usage.Limits(question) {
		windows = append(windows, plan.NewUsageWindow(p.now, limit))
	}
	starts := p.expectedStarts()
	if slices.ContainsFunc(windows, func(window plan.Allowance) bool { return window.Left < starts }) {
		p.Plan.Allowances = append(p.Plan.Allowances, windows...)
		p.NeedsPlan = true
	}
	return nil
}

// AgentRuns reads the agents' newest runs, and all that may have been going at or after the first of some readings.
func (s Source) AgentRuns(readings []hostabi.UsageReading) ([]hostabi.Run, error) {
	first := s.now()
	for _, reading := range readings {
		if reading.At < first {
			first = reading.At
		}
	}
	recorded, err := s.readerOf(lanename.Agents()).andSince(first - day).newest(longMemory)
	return recorded.Runs, err
}

// takesLearnedLimits takes an empty list of limits as the caller's word that there are none.
func (p *planner) takesLearnedLimits() bool {
	if len(p.Usage) == 0 || p.args.Limits != nil || p.Asked.Method == "formula" || p.Kanban != nil || p.Cron != nil {
		return false
	}
	elsewhere := func(item request.Item) bool { return item.Lane != "" && !lanename.IsAgent(item.Lane) }
	return lanename.IsAgent(p.Name) && !slices.ContainsFunc(p.listed, elsewhere)
}

// expectedStarts counts the runs that have yet to start, with their retries.
func (p *planner) expectedStarts() float64 {
	var starts float64
	for i := range p.Plan.Items {
		if item := &p.Plan.Items[i]; !item.Running {
			starts += float64(item.Count)
		}
	}
	if !p.Retried || starts == 0 {
		return starts
	}
	successes := 0
	for i := range p.Runs {
		if p.Runs[i].Success {
			successes++
		}
	}
	return starts / request.Or(p.SuccessRate, float64(successes+1)/float64(len(p.Runs)+1))
}
