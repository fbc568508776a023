package live

import (
	"cmp"
	"math"
	"slices"

	"github.com/eta/eta/core/internal/forecast"
	"github.com/eta/eta/core/internal/model"
)

// settleTime is the least time between two estimates from history, so that the number does not flicker.
const settleTime = 5 * second

// countdown is what the tracker keeps of a run's last estimate from history.
type countdown struct {
	// WorkedMs is the working time at which it was made. It is stale at StaleMs, unless that is zero.
	WorkedMs float64 `json:"workedMs,omitempty"`
	StaleMs  float64 `json:"staleMs,omitempty"`
	// Evidence is a digest of what the run had shown.
	Evidence string `json:"evidence,omitempty"`
}

// refreshAt is when history, which is free, is next asked: once the estimate is stale, or the evidence
// has changed.
func (s *step) refreshAt(run *Run) float64 {
	last := run.private().Countdown
	switch {
	case run.Tracking.Asks == 0 || s.showsModelEstimate(run):
		return never
	case last.Evidence == "" && run.Estimate != nil:
		// An earlier release made the estimate.
		return run.afterWorking(run.Estimate.TotalMs)
	}
	due := cmp.Or(last.StaleMs, never)
	if last.Evidence != s.evidence(run) {
		due = min(due, last.WorkedMs+settleTime)
	}
	return min(run.afterWorking(due), never)
}

// evidence leaves out the latest tool, which changes too often to be worth a jump of the number.
func (s *step) evidence(run *Run) string {
	return digest(run.Tracking.TodoDone, run.Tracking.TodoTotal, s.delegating(run), run.private().Names.Tags)
}

func (s *step) estimateFromHistory(run *Run) {
	worked := run.worked(s.now)
	kept := &run.private().Countdown
	*kept = countdown{WorkedMs: worked, Evidence: s.evidence(run)}

	left, source, outlives := s.forecast(run, worked)
	if outlives > 0 {
		kept.StaleMs = math.Ceil(float64(outlives*second)) + second
	}
	switch {
	case source == "":
	case left.Beyond:
		// No number is honest, so the run shows as over its estimate, even at the first look.
		if run.Estimate == nil {
			s.revise(run, worked, left.Left, source)
		}
		run.Estimate.HighMs = min(run.Estimate.HighMs, worked-1)
		run.Estimate.TotalMs = min(run.Estimate.TotalMs, run.Estimate.HighMs)
		run.Estimate.OverrunChecked = true
	default:
		s.revise(run, worked, left.Left, source)
		kept.StaleMs = run.Estimate.HighMs
		if !left.MayRunOut {
			kept.StaleMs = min(math.Ceil(worked+max(float64(left.Stale*second), settleTime)), run.Estimate.TotalMs)
		}
	}
}

// forecast gives the time left after some work, and its source, which is empty when there is nothing to go on.
// outlives is as in [forecast.Past.Trusted].
func (s *step) forecast(run *Run, worked float64) (left forecast.Countdown, source string, outlives float64) {
	like := s.pastOf(run)
	runs, outlives := like.Trusted(worked / second)
	progress := s.progress(run, worked)
	past := model.History{Runs: runs}
	source = fromHistory
	switch {
	case progress.Count.HasRate():
		source = fromTodos
	case len(runs) == 0 && progress.LengthByTodos() > 0:
		past.Length = progress.LengthByTodos()
		source = fromTodos
	case progress.Agent != nil && outlives == 0:
		past.Prior = model.AgentTurn()
	}
	named := run.private().Names
	running := model.Running{Evidence: model.Evidence{Item: named.Item, Tags: named.Tags}, Elapsed: worked / second}
	planned, err := s.source.RunInProgress(run.Lane, past, running)
	s.noteHistoryError(err)

	left, known := like.CountDown(&planned, progress)
	if !known {
		source = ""
	}
	return left, source, outlives
}

func (s *step) progress(run *Run, worked float64) model.Progress {
	t := run.Tracking
	progress := model.Progress{Worked: worked / second, Done: t.TodoDone, Total: t.TodoTotal, Count: run.count()}
	if run.isAgents() {
		reading := slices.Contains([]string{"Read", "Grep", "Glob", "read_file", "search_files"}, t.latestTool())
		progress.Agent = &model.Activity{Delegating: s.delegating(run), Reading: reading}
	}
	return progress
}

// delegating goes by the tool too, for a host that does not report its subagents.
func (s *step) delegating(run *Run) bool {
	tools := []string{"Agent", "Task", "spawn_agent", "wait_agent", "delegate_task"}
	return slices.Contains(tools, run.Tracking.latestTool()) ||
		slices.ContainsFunc(s.Runs, func(other *Run) bool { return other.ParentID == run.RunID })
}

func (t *Tracking) latestTool() string {
	if len(t.RecentTools) == 0 {
		return ""
	}
	return t.RecentTools[len(t.RecentTools)-1]
}

// isAgents tells an agent's turn or subagent from a script's run, which has no prompt, model or tools.
func (r *Run) isAgents() bool {
	tags := r.private().Names.Tags.Values()
	return r.agentKind() != "" && (tags[promptTag] != nil || tags[modelTag] != nil || r.Tracking.ToolCalls > 0)
}
