package live

import "slices"

// subagentsWait is the id of the wait of a run whose subagents are all waiting.
const subagentsWait = "(subagents)"

// subagents says how a run stands to those above and below it.
type subagents struct {
	// Background is true of a subagent whose waits do not of themselves pause its parent.
	Background bool `json:"background,omitempty"`
	// Awaited is true while the run does nothing but wait for its subagents.
	Awaited bool `json:"awaited,omitempty"`
}

// pausedBy lists a run and those above it that its waits pause.
func (s *State) pausedBy(run *Run) []*Run {
	line := s.upFrom(run)
	last := slices.IndexFunc(line, func(member *Run) bool { return member.private().Subagents.Background })
	if last < 0 {
		return line
	}
	return line[:last+1]
}

// pauseIdleRuns pauses each idle run for as long as all its subagents are paused. It goes from the
// last run to the first, so that a subagent is settled before its parent.
func (s *step) pauseIdleRuns(at float64) {
	working := map[string]bool{}
	paused := map[string]bool{}
	for _, run := range slices.Backward(s.Runs) {
		if run.private().Subagents.Awaited && paused[run.RunID] && !working[run.RunID] {
			s.wait(run, Event{WaitID: subagentsWait, At: at})
		} else if run.waitsFor(subagentsWait) {
			s.endWaits(run, subagentsWait, at)
		}
		if run.UserWait.Since > 0 {
			paused[run.ParentID] = true
		} else {
			working[run.ParentID] = true
		}
	}
}

// release lets a run's subagents go on without it. Their waits no longer pause it, or those above it.
func (s *step) release(run *Run, at float64) {
	released := map[string]bool{}
	for _, below := range s.downFrom(run)[1:] {
		released[below.RunID] = true
		if below.ParentID == run.RunID {
			below.ParentID = ""
		}
	}
	for _, above := range s.upFrom(run) {
		for i, wait := range above.Tracking.Waits {
			if wait.To == 0 && released[wait.RunID] {
				above.Tracking.Waits[i].To = max(at, wait.From)
			}
		}
		above.addUpWaits()
	}
}
