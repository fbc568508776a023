// Package hermes holds Hermes's rules: which tasks, attempts and executions count, what is held back
// and why, and how a board or a cron job becomes a plan.
package hermes

import (
	"cmp"
	"slices"
	"sort"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// Hold is a stable word for why the dispatcher will not get to a task by itself. Empty means that it will.
type Hold string

// The holds. The first two wait on a person.
const (
	Blocked      Hold = "blocked"
	ManualReview Hold = "manual_review"
	Triage       Hold = "triage"
	Scheduled    Hold = "scheduled"
	Unassigned   Hold = "unassigned"
	NoProfile    Hold = "no_profile"
	Unknown      Hold = "unknown_status"
	Cycle        Hold = "cycle"
	Stalled      Hold = "stalled"
)

// Task is an open task.
type Task struct {
	hostabi.Task
	// Waits indexes the parents that are still open.
	Waits []int
	// Running tasks have been on their current attempt for Elapsed seconds.
	Running bool
	Elapsed float64
	// Reviewing tasks are with a reviewer, and go back to Implementer if that asks for changes.
	Reviewing   bool
	Implementer string
	// Hold is the task's own, or else that of the task that it is Behind. Behind is empty for its own.
	Hold   Hold
	Behind string
}

// Board is a kanban board's open work and what its past says of each profile.
type Board struct {
	Name string
	// Tasks are in the order in which the dispatcher claims them.
	Tasks    []Task
	Records  map[string]*Record
	Dispatch Dispatch
	// Others share the cap on running tasks.
	Others     []Board
	Unreadable []string
	// Sampled means that only a few tasks' attempts were seen; Truncated, that tasks are missing.
	Sampled, Truncated bool
	Impossible         int
}

// Dispatch is the dispatcher's settings with Hermes's defaults filled in. A cap of zero is no cap.
type Dispatch struct {
	hostabi.Dispatch
	// FromMemory says that MaxInProgress was derived, not set.
	FromMemory bool
}

func newDispatch(given *hostabi.Dispatch) Dispatch {
	d := Dispatch{Dispatch: request.Or(given, hostabi.Dispatch{})}
	d.MaxInProgress = max(d.MaxInProgress, 0)
	d.MaxInProgressPerProfile = max(d.MaxInProgressPerProfile, 0)
	d.FromMemory = d.MaxInProgress == 0 && d.MemoryMiB > 0
	if d.FromMemory {
		d.MaxInProgress = min(max(d.MemoryMiB/512, 2), 8)
	}
	// The bounds on the interval are eta's own, and keep the count of ticks finite.
	d.IntervalSeconds = min(max(cmp.Or(max(d.IntervalSeconds, 0), 60), 0.001), 86400)
	d.FailureLimit = cmp.Or(max(d.FailureLimit, 0), 2)
	return d
}

// ReviewsByHand reports whether a review waits for a person.
func (d Dispatch) ReviewsByHand() bool { return !request.Or(d.ReviewDispatch, true) }

// maxTasks is far above any real board, and keeps a forecast within seconds.
const maxTasks = 100_000

// ReadBoard applies Hermes's rules to a stored board, which was asked for by a name.
func ReadBoard(stored hostabi.Board, name string, now hostabi.Instant) (*Board, error) {
	tasks := len(stored.Tasks)
	for _, other := range stored.Others {
		tasks += len(other.Tasks)
	}
	if tasks > maxTasks {
		return nil, request.Errorf(request.LimitExceeded, "the kanban boards have %d tasks; the limit is %d", tasks, maxTasks)
	}
	board := readOneBoard(stored, newDispatch(stored.Dispatch), now)
	board.Name = cmp.Or(stored.Name, name, "default")
	board.Unreadable = stored.Unreadable
	// Without a shared cap the other boards make no difference.
	for i := 0; i < len(stored.Others) && board.Dispatch.MaxInProgress > 0; i++ {
		board.Others = append(board.Others, readOneBoard(stored.Others[i], board.Dispatch, now))
	}
	return &board, nil
}

func readOneBoard(stored hostabi.Board, dispatch Dispatch, now hostabi.Instant) Board {
	byTask := attemptsByTask(stored)
	records := readRecords(byTask, now)
	board := Board{
		Dispatch: dispatch, Records: records.byProfile, Impossible: records.impossible,
		Sampled: len(stored.Shown) > 0, Truncated: stored.Truncated,
	}
	for _, task := range stored.Tasks {
		if task.Status != "done" && task.Status != "archived" {
			board.Tasks = append(board.Tasks, openTask(task, byTask[task.ID], dispatch, now))
		}
	}
	sort.SliceStable(board.Tasks, func(i, j int) bool {
		a, b := &board.Tasks[i], &board.Tasks[j]
		return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(a.CreatedAt, b.CreatedAt), cmp.Compare(a.ID, b.ID)) < 0
	})
	for i, task := range board.Tasks {
		if record := board.Records[task.Assignee]; task.Running && record != nil && stalled(task.Elapsed, record.Runs) {
			board.Tasks[i].Hold = Stalled
		}
	}
	link(board.Tasks)
	passHoldsDown(board.Tasks)
	return board
}

func openTask(stored hostabi.Task, attempts []hostabi.Attempt, dispatch Dispatch, now hostabi.Instant) Task {
	task := Task{Task: stored, Running: stored.Status == "running"}
	task.Assignee = ProfileName(cmp.Or(task.Assignee, dispatch.DefaultAssignee))
	// The task's own start is its first claim, so only the open attempt tells how long this one has run.
	if last := len(attempts) - 1; task.Running && last >= 0 && attempts[last].EndedAt == 0 {
		task.Elapsed = max(float64(now-attempts[last].StartedAt), 0)
	}
	implementer, pending := pendingHandOff(attempts)
	task.Reviewing = task.Status == "review" || task.Running && pending
	task.Implementer = cmp.Or(implementer, task.Assignee)
	task.Hold = ownHold(task, dispatch)
	return task
}

// stalled reports whether a row that says "running" is more likely left over from a Hermes that stopped.
// Four hours is when Hermes gives up on a silent worker; ten times any earlier run is chosen.
func stalled(elapsed float64, runs []hostabi.Run) bool {
	isNear := func(run hostabi.Run) bool { return run.DurationSeconds*10 > elapsed }
	return elapsed > 4*60*60 && len(runs) > 0 && !slices.ContainsFunc(runs, isNear)
}

func ownHold(task Task, dispatch Dispatch) Hold {
	switch {
	case task.Running:
		return ""
	case task.Status == "blocked" || task.Status == "triage" || task.Status == "scheduled":
		return Hold(task.Status)
	case task.Status != "todo" && task.Status != "ready" && task.Status != "review":
		return Unknown
	case task.Reviewing && dispatch.ReviewsByHand():
		return ManualReview
	case task.Assignee == "":
		return Unassigned
	case len(dispatch.Profiles) > 0 && !slices.Contains(dispatch.Profiles, task.Assignee):
		return NoProfile
	}
	return ""
}

// OnPerson reports whether the hold ends when somebody acts.
func (h Hold) OnPerson() bool { return h == Blocked || h == ManualReview }
