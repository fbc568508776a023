package live

import (
	"slices"
	"strings"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/hostabi"
)

// How the lanes of a project's turns and subagents go on, after the project's name.
const sessionEnding, subagentEnding = "/session", "/subagent/"

// ownRuns is how many runs a project's lane needs to stand alone. Measured: from 10 up it makes no difference.
const ownRuns = 10

// sharedEnding is what the run's lane has in common with other projects' lanes of the same work. It is
// empty for a lane that the host chose.
func (r *Run) sharedEnding() string {
	project := strings.TrimSuffix(r.Tracking.projectLanes(), "/")
	ending, inProject := strings.CutPrefix(r.Lane, project)
	if inProject && (ending == sessionEnding || strings.HasPrefix(ending, subagentEnding)) {
		return ending
	}
	return ""
}

func (t *Tracking) projectLanes() string {
	if t.Project == "" {
		return "live/"
	}
	return ProjectLanes(t.Project)
}

// likeRuns gives the runs that a run goes by. An agent in a new project borrows from the person's other
// projects, and a new type of subagent from the project's other types.
func (s *step) likeRuns(run *Run) []hostabi.Run {
	runs := run.withCommandTags(s.runsOf(s.source.Lane(run.Lane)))
	if len(runs) < ownRuns && run.isAgents() {
		ending := run.sharedEnding()
		runs = slices.DeleteFunc(s.runsOf(s.source.Containing(ending)), func(past hostabi.Run) bool {
			return !strings.HasSuffix(past.Lane, ending)
		})
	}
	if len(runs) == 0 && run.Tracking.Kin != "" {
		runs = s.runsOf(s.source.Prefixed(run.Tracking.Kin))
	}
	return runs
}

// calibratingRuns are those that correct the model's guess: a project's subagents count together.
func (s *step) calibratingRuns(run *Run) []hostabi.Run {
	if run.Tracking.Kin != "" {
		return s.runsOf(s.source.Prefixed(run.Tracking.Kin))
	}
	return s.runsOf(s.source.Lane(run.Lane))
}

// runsOf takes a store that fails as no history, because a countdown must outlive it.
func (s *step) runsOf(recorded evidence.Recorded, err error) []hostabi.Run {
	s.noteHistoryError(err)
	return recorded.Runs
}

func (s *step) noteHistoryError(err error) {
	if err != nil {
		s.historyError = err.Error()
	}
}
