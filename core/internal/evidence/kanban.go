package evidence

import (
	"cmp"
	"maps"
	"slices"

	"github.com/eta/eta/core/internal/order"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// Kanban is one assignee's share of a board.
type Kanban struct {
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
func (b *Board) Share(assignee string) *Kanban {
	k := &Kanban{Board: b, Assignee: profileName(assignee)}
	k.Record = request.Or(b.Records[k.Assignee], Record{})
	var waiting []int
	for i, task := range b.Tasks {
		switch {
		case task.Assignee != k.Assignee:
		case !task.Hold.OnPerson():
			k.Work = append(k.Work, i)
		case task.Behind == "":
			waiting, k.Blocked = append(waiting, i), k.Blocked+1
		default:
			waiting, k.Gated = append(waiting, i), k.Gated+1
		}
	}
	if k.Remaining = len(k.Work); k.Remaining == 0 {
		k.Work = waiting
	}
	k.Stranded = k.Remaining > 0 && !slices.ContainsFunc(k.Work, func(i int) bool { return b.Tasks[i].Hold == "" })
	if k.Known = len(k.Work) > 0 || b.Records[k.Assignee] != nil || slices.Contains(b.Dispatch.Profiles, k.Assignee); !k.Known {
		k.Nearest = request.Nearest(k.Assignee, b.Assignees())
	}
	k.countLanes()
	return k
}

// OnlyWaiting reports whether all that is left waits on a person.
func (k *Kanban) OnlyWaiting() bool { return k.Remaining == 0 && len(k.Work) > 0 }

// Assignees lists those with open tasks or a record, by name.
func (b *Board) Assignees() []string {
	names := slices.Collect(maps.Keys(b.Records))
	for _, task := range b.Tasks {
		names = append(names, task.Assignee)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

func (k *Kanban) countLanes() {
	for _, i := range k.Work {
		if task := k.Tasks[i]; len(task.Waits) == 0 && (task.Hold == "" || task.Hold.OnPerson()) {
			k.Claimable++
		}
	}
	k.Lanes = max(k.Claimable, 1)
	if limit := k.Dispatch.MaxInProgressPerProfile; limit > 0 && limit < k.Lanes {
		k.Lanes, k.Cap = limit, "max_in_progress_per_profile"
	}
	if limit := k.Dispatch.MaxInProgress; limit > 0 && limit < k.Lanes {
		k.Lanes, k.Cap = limit, "max_in_progress"
	}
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
	sortRuns(runs)
	return runs
}

// HasLengths reports whether any attempt shows how long a task takes.
func (b *Board) HasLengths() bool {
	for _, record := range b.Records {
		if slices.ContainsFunc(record.Attempts, func(run hostabi.Run) bool { return run.DurationSeconds > 0 }) {
			return true
		}
	}
	return false
}

func (s Source) addKanban(work *Work) error {
	board, unavailable, err := s.Board(work.Args.Board)
	work.Name = cmp.Or(work.Name, profileName(work.Args.KanbanAssignee))
	if work.KanbanUnavailable = unavailable; err != nil || unavailable != nil {
		return err
	}
	k := board.Share(work.Args.KanbanAssignee)
	work.Kanban, work.Runs, work.Impossible = k, append(work.Runs, k.Runs...), work.Impossible+board.Impossible
	work.Sources, work.Items, work.Lanes = append(work.Sources, "kanban"), work.Items+len(k.Work), k.Lanes
	work.Counted = k.Known
	for _, i := range k.Work {
		if task := board.Tasks[i]; task.Running {
			work.Running = append(work.Running, task.Elapsed)
		}
	}
	return nil
}

// sampledTasks is how many tasks hermes-eta asks kanban_show about.
const sampledTasks = 6

// Sample picks the tasks whose attempts say most of an assignee: running ones, then by turns the latest
// finished and the latest that were tried and not finished, so that a crash loop shows.
func Sample(tasks []hostabi.Task, assignee string) []string {
	ids := []string{}
	var done, tried []hostabi.Task
	for _, task := range tasks {
		switch {
		case profileName(task.Assignee) != profileName(assignee):
		case task.Status == "running":
			ids = append(ids, task.ID)
		case task.Status == "done":
			done = append(done, task)
		case task.StartedAt > 0:
			tried = append(tried, task)
		}
	}
	order.Sort(done, func(a, b hostabi.Task) int { return cmp.Compare(b.CompletedAt, a.CompletedAt) })
	order.Sort(tried, func(a, b hostabi.Task) int { return cmp.Compare(b.StartedAt, a.StartedAt) })
	for turn := range sampledTasks {
		for _, list := range [][]hostabi.Task{done, tried} {
			if turn < len(list) {
				ids = append(ids, list[turn].ID)
			}
		}
	}
	return ids[:min(len(ids), sampledTasks)]
}
