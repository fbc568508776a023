package hermes

import (
	"cmp"
	"maps"
	"slices"

	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// Share is one assignee's share of a board.
type Share struct {
	*Board
	Assignee string
	Record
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

// Share counts an assignee's tasks.
func (b *Board) Share(assignee string) *Share {
	k := &Share{Board: b, Assignee: ProfileName(assignee)}
	k.Record = request.Or(b.Records[k.Assignee], Record{})
	var waiting []int
	for i, task := range b.Tasks {
		switch {
		case task.Assignee != k.Assignee:
		case !task.Hold.OnPerson():
			k.Work = append(k.Work, i)
		case task.Behind == "":
			waiting = append(waiting, i)
			k.Blocked++
		default:
			waiting = append(waiting, i)
			k.Gated++
		}
	}
	k.Remaining = len(k.Work)
	if k.Remaining == 0 {
		k.Work = waiting
	}
	k.Stranded = k.Remaining > 0 && !slices.ContainsFunc(k.Work, func(i int) bool { return b.Tasks[i].Hold == "" })
	k.Known = len(k.Work) > 0 || b.Records[k.Assignee] != nil || slices.Contains(b.Dispatch.Profiles, k.Assignee)
	if !k.Known {
		k.Nearest = cmp.Or(b.AssigneeOf(assignee), request.Nearest(k.Assignee, b.Assignees()))
	}
	k.countLanes()
	return k
}

// OnlyWaiting reports whether all that is left waits on a person.
func (k *Share) OnlyWaiting() bool { return k.Remaining == 0 && len(k.Work) > 0 }

// Assignees lists those with open tasks or a record, by name.
func (b *Board) Assignees() []string {
	names := slices.Collect(maps.Keys(b.Records))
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

func (k *Share) countLanes() {
	for _, i := range k.Work {
		if task := k.Tasks[i]; len(task.Waits) == 0 && (task.Hold == "" || task.Hold.OnPerson()) {
			k.Claimable++
		}
	}
	k.Lanes = max(k.Claimable, 1)
	if limit := k.Dispatch.MaxInProgressPerProfile; limit > 0 && limit < k.Lanes {
		k.Lanes, k.Cap = limit, "max_in_progress_per_profile"
	}
	if limit := k.Dispatch.BoardCap; limit > 0 && limit < k.Lanes {
		k.Lanes, k.Cap = limit, "max_spawn"
	}
	if limit := k.Dispatch.MaxInProgress; limit > 0 && limit < k.Lanes {
		k.Lanes, k.Cap = limit, "max_in_progress"
	}
}

// Running gives the seconds that each running task of the Work has been on its attempt.
func (k *Share) Running() (elapsed []float64) {
	for _, i := range k.Work {
		if k.Tasks[i].Running {
			elapsed = append(elapsed, k.Tasks[i].Elapsed)
		}
	}
	return elapsed
}

// HasDependencies reports whether any task of the Work waits for another.
func (k *Share) HasDependencies() bool {
	return slices.ContainsFunc(k.Work, func(i int) bool { return len(k.Tasks[i].Waits) > 0 })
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

// PooledAttempts is every profile's attempts together, oldest first.
func (b *Board) PooledAttempts() (runs []hostabi.Run) {
	for _, record := range b.Records {
		runs = append(runs, record.Attempts...)
	}
	history.Sort(runs)
	return runs
}

// HasLengths reports whether any attempt shows how long a task takes.
func (b *Board) HasLengths() bool {
	return history.HasLength(b.PooledAttempts())
}
