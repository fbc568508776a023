package live

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"path"
	"slices"
	"strings"

	"github.com/eta/eta/core/internal/lanename"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

const (
	second = 1000.0
	minute = 60 * second
	hour   = 60 * minute
	// never is after the last time that a request may name.
	never = 1e15

	// rememberEnds is how late a start may come. Chosen.
	rememberEnds = 10 * minute
)

// ProjectLanes is the prefix of a project's lanes: its folder's name, made unique by its path.
func ProjectLanes(root string) string {
	root = path.Clean(strings.ReplaceAll(root, `\`, "/"))
	return fmt.Sprintf("%s-%.4s/", cut(path.Base(root), 40), digest(root))
}

func digest(parts ...any) string {
	hash := fnv.New64a()
	_, _ = fmt.Fprintln(hash, parts...) // a hash cannot fail
	// FNV's last bytes reach only its low bits, and callers keep the first digits.
	return fmt.Sprintf("%016x", hash.Sum64()*0x9e3779b97f4a7c15)
}

func (s *step) start(existing *Run, event Event) error {
	late := slices.ContainsFunc(s.Ended, func(ended Ended) bool { return ended.RunID == event.RunID && event.At < ended.At })
	switch {
	case late || existing != nil && !event.Restart:
		return nil
	case existing != nil:
		s.remove(existing, event.At)
	case len(s.Runs) == maxRuns:
		return request.Errorf(request.LimitExceeded, "this session already has %d running runs; finish some first", maxRuns)
	}
	run := &Run{RunID: event.RunID, ParentID: event.ParentID, Label: cut(event.Label, maxLabel), CallID: event.CallID, StartedAt: event.At}
	run.Tracking = Tracking{Project: event.Project, SeenAt: s.now, Task: cut(event.Task, maxTask)}
	run.private().Names = names{Item: event.Item, Tags: event.Tags, Batch: event.Batch}
	run.private().Subagents.Background = event.Background
	if event.ParentID != "" {
		run.Depth = 1
	}
	if parent := s.find(event.ParentID); parent != nil {
		run.inherit(parent, event.AgentType)
	} else if event.Background {
		run.ParentID = "" // a later run with that id did not start it
	}
	run.chooseLane(event)
	s.joinBatch(run, event)
	run.notePrompt(run.Tracking.Task)
	s.makeFinal(run.RunID)
	s.insert(run)
	s.noteSignOfLife(event)
	if event.AtOnce {
		s.trigger(run)
	}
	return nil
}

// insert puts a run after its parent's other subagents, and the session's own run first.
func (s *step) insert(run *Run) {
	place := len(s.Runs)
	if parent := s.find(run.ParentID); parent != nil {
		place = slices.Index(s.Runs, parent) + len(s.downFrom(parent))
	} else if run.RunID == s.SessionID {
		place = 0
	}
	s.Runs = slices.Insert(s.Runs, place, run)
}

// inherit takes the task and the call from the parent's record of them, since some hosts leave them out of a start.
func (r *Run) inherit(parent *Run, agentType string) {
	r.Depth = parent.Depth + 1
	r.Tracking.Project = cmp.Or(parent.Tracking.Project, r.Tracking.Project)
	calls := parent.Tracking.Delegations
	if at := slices.IndexFunc(calls, func(call Delegation) bool { return call.AgentType == agentType }); at >= 0 {
		r.CallID = cmp.Or(r.CallID, calls[at].CallID)
		r.Tracking.Task = cmp.Or(r.Tracking.Task, calls[at].Task)
		parent.Tracking.Delegations = slices.Delete(calls, at, at+1)
	}
}

func (r *Run) chooseLane(event Event) {
	project := r.Tracking.projectLanes()
	switch {
	case event.Lane != "":
		r.Lane = event.Lane
	case r.Depth == 0:
		r.Lane = project + lanename.Turns
	default:
		r.Tracking.Kin = project + lanename.Subagents
		r.Lane = r.Tracking.Kin + cmp.Or(event.AgentType, "any")
	}
	r.Lane = request.LaneName(r.Lane)
}

func (s *step) finish(run *Run, event Event) {
	var sample *hostabi.Run
	if event.Sample != nil {
		sample = new(*event.Sample)
		sample.Lane = request.LaneName(sample.Lane)
	}
	if run == nil {
		s.Ended = keepLast(s.Ended, Ended{RunID: event.RunID, At: event.At}, maxRuns)
	} else {
		if event.KeepSubagents {
			s.release(run, event.At)
		}
		s.finishItem(run, event)
		s.remove(run, event.At)
		if worked := run.worked(event.At); sample == nil && event.Outcome != "stopped" && worked > 0 {
			sample = &hostabi.Run{
				Lane: run.Lane, StartedAt: hostabi.Instant(run.StartedAt / second), DurationSeconds: worked / second,
				Success: event.Outcome != "failed", ID: digest(s.SessionID, run.RunID, run.StartedAt), Source: "live",
			}
		}
		if sample != nil {
			run.private().Names.addTo(sample)
		}
		if sample != nil && sample.Success {
			sample.GuessSeconds = run.Tracking.GuessMs / second
		}
		if event.Provisional {
			s.keepForReopening(run, sample)
		}
	}
	if sample != nil {
		s.records = append(s.records, Effect{Type: "record", Run: sample})
	}
}

// remove takes out a run and those below it, whose stops will never come or can no longer be placed.
func (s *step) remove(run *Run, at float64) {
	gone := map[*Run]bool{}
	for _, member := range s.downFrom(run) {
		s.endWaits(member, "", at)
		gone[member] = true
		s.Ended = keepLast(s.Ended, Ended{RunID: member.RunID, At: at}, maxRuns)
	}
	s.Runs = slices.DeleteFunc(s.Runs, func(other *Run) bool { return gone[other] })
}
