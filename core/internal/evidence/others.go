package evidence

import (
	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/hostabi"
)

// lookAtOtherLanes serves work whose own runs may give no length. It looks for a slip in its name, and
// reads the runs that a rough guess goes by.
func (s Source) lookAtOtherLanes(work *Work, laneGiven bool) (err error) {
	r := s.everyLane().untilNow().where(func(run *hostabi.Run) bool { return run.Lane != work.Name })
	if len(work.Runs) == 0 {
		if err := s.findMistake(work, laneGiven, r); err != nil {
			return err
		}
	}
	if !work.mayGuessFromOthers() {
		return s.probeHistory(work)
	}
	others, err := s.readOthers(r, work.Asked.Method == "formula")
	work.Unavailable = others.Unavailable
	work.Others = others.Runs
	if work.Kanban != nil && len(work.Others) == 0 {
		work.Others = work.Kanban.PooledRuns()
	}
	return err
}

// readOthers reads what the formula goes by: the last 24 hours, or all history if they had no run. Unless the formula was
// asked for by name, the newest of those do, as a rough guess is not worth reading a large store for.
func (s Source) readOthers(r *reader, exactly bool) (Recorded, error) {
	r.query.TimesOnly = true
	others, err := r.newest(history.Memory)
	today := len(history.StartedSince(others.Runs, s.now()-day))
	holdsWholeDay := 0 < today && today < len(others.Runs)
	switch {
	case err != nil || holdsWholeDay:
		return others, err
	case !exactly:
		return r.newest(longMemory)
	case today == 0:
		return r.all()
	}
	return r.andSince(s.now() - day).newest(history.Memory)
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
