package live

import (
	"slices"

	"github.com/eta/eta/hostabi"
)

const (
	// rememberProvisional outlasts a five-hour usage window, after which an agent may carry on.
	rememberProvisional = 24 * hour
	// maxProvisional keeps a busy session's state, which every event reads, small.
	maxProvisional = 16
)

// provisional is what it takes to undo a finish. It is never changed once made.
type provisional struct {
	Run    *Run         `json:"run"`
	Record *hostabi.Run `json:"record,omitempty"`
}

func (e Ended) forgottenAt() float64 {
	if e.Opaque.kept.Provisional != nil {
		return e.At + rememberProvisional
	}
	return e.At + rememberEnds
}

// keepForReopening follows the removal of a run.
func (s *step) keepForReopening(run *Run, record *hostabi.Run) {
	run.forgetModel() // an ended session is not ticked when the model is turned off, so it may hold no text
	undo := &provisional{Run: run, Record: record}
	kept := 0
	for i, ended := range slices.Backward(s.Ended) {
		entry := &s.Ended[i].Opaque.kept
		if ended.RunID == run.RunID {
			entry.Provisional = undo
			undo = nil
		}
		if entry.Provisional != nil {
			kept++
		}
		if kept > maxProvisional {
			entry.Provisional = nil
		}
	}
}

// makeFinal leaves nothing to reopen of a run, or with an empty id of any run.
func (s *step) makeFinal(runID string) {
	for i, ended := range s.Ended {
		if runID == "" || ended.RunID == runID {
			s.Ended[i].Opaque = Opaque{}
		}
	}
}

// reopen takes back a provisional finish, and its record.
func (s *step) reopen(event Event) {
	at := slices.IndexFunc(s.Ended, func(ended Ended) bool {
		return ended.RunID == event.RunID && ended.Opaque.kept.Provisional != nil
	})
	if at < 0 || len(s.Runs) == maxRuns {
		return
	}
	ended := s.Ended[at]
	undo := ended.Opaque.kept.Provisional
	s.Ended = slices.Delete(s.Ended, at, at+1)
	if undo.Run == nil || undo.Run.damaged() {
		return
	}
	run := undo.Run.clone()
	if !event.Waited && s.isAbandoned(run, event.At) {
		return // so long a silence was no work, and the finish stands
	}
	if undo.Record != nil {
		s.records = append(s.records, Effect{Type: "retract", Retract: undo.Record})
	}
	run.private().Subagents.Awaited = false
	parent := s.find(run.ParentID)
	if parent == nil || parent.StartedAt > run.StartedAt {
		run.ParentID = ""
	}
	s.insert(run)
	if event.Waited {
		run.Tracking.Waits = append(run.Tracking.Waits, Wait{RunID: run.RunID, From: ended.At, To: max(event.At, ended.At)})
		run.addUpWaits()
	}
	s.noteSignOfLife(event)
}
