package evidence

import (
	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/hostabi"
)

// lookAtOtherLanes serves work whose own runs may give no length. It looks for a slip in its name, and
// reads the runs that a rough guess goes by.
func (s Source) lookAtOtherLanes(work *Work, laneGiven bool) (err error) {
	r := s.everyLane().where(func(run *hostabi.Run) bool { return run.Lane != work.Name })
	if work.mayGuessFromOthers() {
		r.andSince(s.now() - day)
	}
	if len(work.Runs) == 0 {
		if err := s.findMistake(work, laneGiven, r); err != nil {
			return err
		}
	}
	if !work.mayGuessFromOthers() {
		return s.probeHistory(work)
	}
	r.query.TimesOnly = true
	others, err := r.newest(history.Memory)
	// With no run in the last 24 hours the formula goes by all history. Unless it was asked for by name,
	// a rough guess is not worth reading a whole store for.
	if err == nil && len(history.StartedSince(others.Runs, s.now()-day)) == 0 {
		if work.Asked.Method == "formula" {
			others, err = r.all()
		} else {
			others, err = r.newest(longMemory)
		}
	}
	work.Unavailable = others.Unavailable
	work.Others = others.Runs
	if work.Kanban != nil && len(work.Others) == 0 {
		work.Others = work.Kanban.PooledRuns()
	}
	return err
}

// mayGuessFromOthers is false when nothing is left, or the caller has said how long a run takes.
// On a board, other assignees' tasks may still need a length.
func (w *Work) mayGuessFromOthers() bool {
	return w.Kanban != nil || w.Items+w.Ahead > 0 && w.Length == 0
}

// probeHistory asks for no run at all, to learn whether the host has a history that can be read.
func (s Source) probeHistory(work *Work) (err error) {
	if work.Name != "" && work.Kanban == nil {
		return nil
	}
	_, work.Unavailable, err = s.askForRuns(hostabi.RunsQuery{Lanes: listOf(nil)})
	return err
}
