package hermes

import (
	"cmp"
	"maps"
	"slices"

	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// Workload is one assignee's part of a board.
type Workload struct {
	*Board
	Assignee string
	ProfileHistory
	// Work indexes the tasks to forecast: the Remaining ones, or when there are none, those that wait
	// on a person.
	Work []int
	// Blocked tasks wait on a person themselves, and Gated ones are behind such a task.
	Remaining, Blocked, Gated int
	// Claimable counts the tasks of the Work that are running or could start now.
	Claimable int
	// Lanes is Claimable within the caps. Cap is the setting that limits it, if one does.
	Lanes int
	Cap   string
	// Stranded means that nothing will dispatch any of the Work.
	Stranded bool
	// Known is false when the board has never heard of the assignee; Nearest may be who was meant.
	Known   bool
	Nearest string
}

// Workload counts an assignee's tasks.
func (b *Board) Workload(assignee string) *Workload {
	w := &Workload{Board: b, Assignee: ProfileName(assignee)}
	w.ProfileHistory = request.Or(b.Histories[w.Assignee], ProfileHistory{})
	var waiting []int
	for i, task := range b.Tasks {
		switch {
		case task.Assignee != w.Assignee:
		case !task.Hold.OnPerson():
			w.Work = append(w.Work, i)
		case task.Behind == "":
			waiting = append(waiting, i)
			w.Blocked++
		default:
			waiting = append(waiting, i)
			w.Gated++
		}
	}
	w.Remaining = len(w.Work)
	if w.Remaining == 0 {
		w.Work = waiting
	}
	w.Stranded = w.Remaining > 0 && !slices.ContainsFunc(w.Work, func(i int) bool { return b.Tasks[i].Hold == "" })
	w.Known = len(w.Work) > 0 || b.Histories[w.Assignee] != nil || slices.Contains(b.Dispatch.Profiles, w.Assignee)
	if !w.Known {
		w.Nearest = cmp.Or(b.AssigneeOf(assignee), request.Nearest(w.Assignee, b.Assignees()))
	}
	w.countLanes()
	return w
}

// OnlyWaiting reports whether all that is left waits on a person.
func (w *Workload) OnlyWaiting() bool { return w.Remaining == 0 && len(w.Work) > 0 }

// Assignees lists those with open tasks or past attempts, by name.
func (b *Board) Assignees() []string {
	names := slices.Collect(maps.Keys(b.Histories))
	for _, task := range b.Tasks {
		names = append(names, task.Assignee)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// AssigneeOf says whose an open task is, or "".
func (b *Board) AssigneeOf(id string) string {
	for i := range b.Tasks {
		if b.Tasks[i].ID == id {
			return b.Tasks[i].Assignee
		}
	}
	return ""
}

func (w *Workload) countLanes() {
	for _, i := range w.Work {
		if task := w.Tasks[i]; len(task.Waits) == 0 && (task.Hold == "" || task.Hold.OnPerson()) {
			w.Claimable++
		}
	}
	w.Lanes = max(w.Claimable, 1)
	w.capLanes("max_in_progress_per_profile", w.Dispatch.MaxInProgressPerProfile)
	w.capLanes("max_spawn", w.Dispatch.BoardCap)
	w.capLanes("max_in_progress", w.Dispatch.MaxInProgress)
}

func (w *Workload) capLanes(setting string, limit int) {
	if limit > 0 && limit < w.Lanes {
		w.Lanes = limit
		w.Cap = setting
	}
}

// Running gives the seconds that each running task of the Work has been on its attempt.
func (w *Workload) Running() (elapsed []float64) {
	for _, i := range w.Work {
		if w.Tasks[i].Running {
			elapsed = append(elapsed, w.Tasks[i].Elapsed)
		}
	}
	return elapsed
}

// HasDependencies reports whether any task of the Work waits for another.
func (w *Workload) HasDependencies() bool {
	return slices.ContainsFunc(w.Work, func(i int) bool { return len(w.Tasks[i].Waits) > 0 })
}

// RunningInAll counts the running tasks on every board.
func (b *Board) RunningInAll() (running int) {
	for _, task := range b.Tasks {
		if task.Running {
			running++
		}
	}
	for i := range b.Others {
		running += b.Others[i].RunningInAll()
	}
	return running
}

// PooledRuns is every profile's SimulationRuns together, oldest first.
func (b *Board) PooledRuns() (runs []hostabi.Run) {
	for _, past := range b.Histories {
		runs = append(runs, past.SimulationRuns...)
	}
	history.Sort(runs)
	return runs
}

// HasLengths reports whether any attempt shows how long a task takes.
func (b *Board) HasLengths() bool {
	return history.HasLength(b.PooledRuns())
}
