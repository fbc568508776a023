// Package hermes holds Hermes's rules: which tasks, attempts and executions count, what is held back
// and why, and how a board or a cron job becomes a plan.
package hermes

import (
	"cmp"
	"slices"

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
	Excluded     Hold = "excluded_profile"
	NoSpawn      Hold = "no_spawn"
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
	// ClaimedAt is when that attempt began, or zero when the board holds none.
	ClaimedAt hostabi.Instant
	// Silent running tasks have had no heartbeat for an hour.
	Silent bool
	// Stale tasks are stored as running, but the dispatcher's next tick queues them again.
	Stale bool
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
	Tasks     []Task
	Histories map[string]*ProfileHistory
	Dispatch  Dispatch
	// Others share the cap on running tasks.
	Others     []Board
	Unreadable []string
	// Unparsed describes the values, settings included, that the host could not understand.
	Unparsed []string
	// Sampled means that only a few tasks' attempts were seen; Truncated, that tasks are missing.
	Sampled, Truncated bool
	Impossible         int
}

// maxTasks is far above any real board, and keeps a forecast within seconds. Chosen.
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
	board.Unparsed = slices.Concat(board.Dispatch.Unparsed, stored.Unparsed)
	// Without a shared cap the other boards make no difference.
	if board.Dispatch.MaxInProgress == 0 {
		return &board, nil
	}
	for _, other := range stored.Others {
		board.Others = append(board.Others, readOneBoard(other, board.Dispatch, now))
	}
	return &board, nil
}

func readOneBoard(stored hostabi.Board, dispatch Dispatch, now hostabi.Instant) Board {
	byTask := attemptsByTask(stored)
	histories := readHistories(byTask, now)
	board := Board{
		Dispatch:   dispatch,
		Histories:  histories.byProfile,
		Impossible: histories.impossible,
		Sampled:    len(stored.Shown) > 0,
		Truncated:  stored.Truncated,
	}
	for _, task := range stored.Tasks {
		if task.Status != "done" && task.Status != "archived" {
			board.Tasks = append(board.Tasks, board.openTask(task, byTask[task.ID], now))
		}
	}
	slices.SortStableFunc(board.Tasks, func(a, b Task) int { return claimOrder(&a, &b) })
	for i, task := range board.Tasks {
		past := board.Histories[task.Assignee]
		if task.Silent && past != nil && stalled(task.Elapsed, past.Runs) {
			board.Tasks[i].Hold = Stalled
		}
	}
	link(board.Tasks)
	passHoldsDown(board.Tasks)
	return board
}

// claimOrder is the dispatcher's: by priority, then by age.
func claimOrder(a, b *Task) int {
	return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(a.CreatedAt, b.CreatedAt), cmp.Compare(a.ID, b.ID))
}

func (b *Board) openTask(stored hostabi.Task, attempts []hostabi.Attempt, now hostabi.Instant) Task {
	task := Task{Task: stored, Running: stored.Status == "running"}
	task.Assignee = ProfileName(cmp.Or(task.Assignee, b.Dispatch.DefaultAssignee))
	if task.Status == "triage" && b.Dispatch.decomposes() {
		// The decomposer leaves no task unassigned, and this is its last resort.
		task.Assignee = cmp.Or(task.Assignee, "default")
	}
	// The task's own start is its first claim, so only the open attempt tells how long this one has run.
	last := len(attempts) - 1
	if task.Running && last >= 0 && attempts[last].EndedAt == 0 {
		task.ClaimedAt = attempts[last].StartedAt
		task.Elapsed = max(float64(now-task.ClaimedAt), 0)
	}
	implementer, pending := pendingHandOff(attempts)
	task.Reviewing = task.Status == "review" || (task.Running && pending)
	task.Implementer = cmp.Or(implementer, task.Assignee)
	task.Silent = task.Running && now-task.HeartbeatAt >= heartbeatGap
	// Hermes's kanban tools may leave the heartbeat out, so there a missing one says nothing.
	heartbeatKnown := task.HeartbeatAt > 0 || !b.Sampled
	if task.Silent && heartbeatKnown && b.Dispatch.requeuesSilent(task.Elapsed) {
		task.requeue()
	}
	task.Hold = ownHold(task, b.Dispatch)
	return task
}

func (t *Task) requeue() {
	t.Stale = true
	t.Status = "ready"
	t.Running = false
	t.Silent = false
	t.Elapsed = 0
}

// Decomposes reports whether the task is in triage, and the dispatcher will make work of it.
func (t *Task) Decomposes() bool { return t.Status == "triage" && t.Hold == "" }

// stalled reports whether a row that says "running" is more likely left over from a Hermes that stopped.
// Four hours is when Hermes gives up on a silent worker; ten times any earlier run is chosen.
func stalled(elapsed float64, runs []hostabi.Run) bool {
	isNear := func(run hostabi.Run) bool { return run.DurationSeconds*10 > elapsed }
	return elapsed > staleTimeout && len(runs) > 0 && !slices.ContainsFunc(runs, isNear)
}

func ownHold(task Task, dispatch Dispatch) Hold {
	switch {
	case task.Running:
		return ""
	case task.Status == "blocked" || task.Status == "scheduled":
		return Hold(task.Status)
	case task.Status == "triage" && !dispatch.decomposes():
		return Triage
	case !slices.Contains([]string{"triage", "todo", "ready", "review"}, task.Status):
		return Unknown
	case task.Reviewing && dispatch.ReviewsByHand():
		return ManualReview
	case task.Assignee == "":
		return Unassigned
	case len(dispatch.Profiles) > 0 && !slices.Contains(dispatch.Profiles, task.Assignee):
		return NoProfile
	case !dispatch.mayClaim(task.Assignee):
		return Excluded
	case dispatch.spawnsNothing():
		return NoSpawn
	}
	return ""
}

// OnPerson reports whether the hold ends when somebody acts.
func (h Hold) OnPerson() bool { return h == Blocked || h == ManualReview }
