package live

import (
	"strings"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/forecast"
	"github.com/eta/eta/core/internal/lanename"
	"github.com/eta/eta/hostabi"
)

// ownRuns is how many runs a project's lane needs to stand alone. Measured: from 10 up it makes no difference.
const ownRuns = 10

// agentKind is what the run's lane has in common with other projects' lanes of the same work. It is
// empty for a lane that the host chose.
func (r *Run) agentKind() string {
	kind, inProject := strings.CutPrefix(r.Lane, r.Tracking.projectLanes())
	if inProject && lanename.IsAgentKind(kind) {
		return kind
	}
	return ""
}

func (t *Tracking) projectLanes() string {
	if t.Project == "" {
		return "live/"
	}
	return ProjectLanes(t.Project)
}

// fallbacks let an agent in a new project borrow from the person's other projects, and a new type of
// subagent from the project's other types.
func (r *Run) fallbacks() (fallbacks []lanename.Fallback) {
	if r.isAgents() {
		fallbacks = append(fallbacks, lanename.Fallback{Group: lanename.InEveryProject(r.agentKind()), Below: ownRuns})
	}
	if r.Tracking.Kin != "" {
		fallbacks = append(fallbacks, lanename.Fallback{Group: lanename.StartingWith(r.Tracking.Kin), Below: 1})
	}
	return fallbacks
}

// likeness is all that decides which past runs a run goes by.
type likeness struct {
	lane, item, siblingLanes string
	agent                    bool
	plainCommand             hostabi.Tags
}

// pastOf reads and fits once in a step for all the runs that are alike.
func (s *step) pastOf(run *Run) *forecast.Past {
	like := likeness{
		lane:         run.Lane,
		item:         run.private().Names.Item,
		siblingLanes: run.Tracking.Kin,
		agent:        run.isAgents(),
		plainCommand: run.plainCommandTags(),
	}
	if s.pasts == nil {
		s.pasts = map[likeness]*forecast.Past{}
	}
	if s.pasts[like] == nil {
		runs := s.runsOf(s.source.Like(like.lane, like.item, run.fallbacks()))
		s.pasts[like] = forecast.NewPast(withTags(runs, like.plainCommand), hostabi.InstantOf(s.source.Now))
	}
	return s.pasts[like]
}

// calibratingRuns are those that correct the model's guess: a project's subagents count together.
func (s *step) calibratingRuns(run *Run) []hostabi.Run {
	if run.Tracking.Kin != "" {
		return s.runsOf(s.source.Newest(lanename.StartingWith(run.Tracking.Kin)))
	}
	return s.runsOf(s.source.Newest(lanename.Of(run.Lane)))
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
