package wording

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/forecast"
	"github.com/eta/eta/core/internal/hermes"
	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/verdict"
)

// KanbanNumbers count an assignee's tasks and closed attempts.
type KanbanNumbers struct {
	Board     string `json:"board"`
	Remaining int    `json:"remaining"`
	// Blocked tasks wait on a person, and Gated ones on such a task.
	Blocked   int `json:"blocked"`
	Gated     int `json:"gated"`
	Succeeded int `json:"succeeded"`
	Failed    int `json:"failed"`
	Neither   int `json:"neither"`
	// MedianRunMinutes is over all of the attempts.
	MedianRunMinutes *float64 `json:"median_run_minutes"`
}

func kanbanNumbers(workload *hermes.Workload) *KanbanNumbers {
	if workload == nil {
		return nil
	}
	all := history.Summarise(workload.Runs)
	return &KanbanNumbers{
		Board:            workload.Name,
		Remaining:        workload.Remaining,
		Blocked:          workload.Blocked,
		Gated:            workload.Gated,
		Succeeded:        all.Successes,
		Failed:           all.Count - all.Successes,
		Neither:          workload.Neither,
		MedianRunMinutes: medianMinutes(all),
	}
}

func medianMinutes(stats history.Summary) *float64 {
	if stats.Typical == 0 {
		return nil
	}
	return minutes(stats.Typical)
}

// waitingOn is the step that a person must take before the clock starts, if there is one.
func waitingOn(work *evidence.Work) string {
	workload := work.Kanban
	if work.WaitingOn != "" || workload == nil || !workload.OnlyWaiting() {
		return work.WaitingOn
	}
	return personStep(workload.Board, workload.Work)
}

func personStep(board *hermes.Board, waiting []int) string {
	origins := map[string]bool{}
	verb := "reviews"
	kind := "task"
	for _, i := range waiting {
		task := board.Tasks[i]
		origins[cmp.Or(task.Behind, task.ID)] = true
		if task.Hold == hermes.Blocked {
			verb = "unblocks"
			kind = "blocked task"
		}
	}
	return "someone " + verb + " " + count(len(origins), kind)
}

const stalledWords = "has been running for over ten times as long as any run before it, and is probably dead"

func holdReason(task hermes.Task) string {
	reason := map[hermes.Hold]string{
		hermes.Blocked:      "is blocked",
		hermes.ManualReview: "waits for a person's review",
		hermes.Triage:       "is in triage, and kanban.auto_decompose is off",
		hermes.Scheduled:    "is parked as scheduled",
		hermes.Unassigned:   "has no assignee",
		hermes.NoProfile:    "is assigned to a name that is no Hermes profile",
		hermes.Excluded:     "is assigned to a profile that kanban.dispatch_profiles leaves out",
		hermes.NoSpawn:      "cannot start while kanban.max_spawn is 0",
		hermes.Unknown:      "has a status that eta does not know",
		hermes.Cycle:        "is in a dependency cycle",
		hermes.Stalled:      stalledWords,
	}[task.Hold]
	if task.Behind != "" {
		return "waits for " + task.Behind + ", which " + reason
	}
	return reason
}

// undispatched names the tasks of the work that nothing will start.
func undispatched(workload *hermes.Workload) (held []string) {
	for _, i := range workload.Work {
		if task := workload.Tasks[i]; task.Hold != "" && !task.Hold.OnPerson() {
			held = append(held, task.ID+" "+holdReason(task))
		}
	}
	return held
}

// kanbanSubject keeps the times for part of an assignee's work from passing for the whole.
func (e estimate) kanbanSubject() string {
	items := e.work.Items
	left := len(undispatched(e.work.Kanban))
	if left == 0 || left >= items {
		return count(items, e.kindOf("task"))
	}
	return Count(items-left) + " of " + count(items, e.kindOf("task"))
}

func (e estimate) noteKanban(noted *Noted) {
	noted.noteNoBoard(e.work.KanbanUnavailable)
	workload := e.work.Kanban
	if workload == nil {
		return
	}
	if !workload.Known && e.work.Counted && e.Refusal != verdict.Mistaken {
		noted.note("unknown_assignee", "%s", capital(noSuchAssignee(workload)))
	}
	if waiting := workload.Blocked + workload.Gated; waiting > 0 && workload.Remaining > 0 {
		noted.note("blocked_tasks", "Not counted: %s that %s blocked or behind a blocked one.",
			count(waiting, "task"), agree(waiting, "is", "are"))
	}
	if held := undispatched(workload); len(held) > 0 && e.Refusal != verdict.NotDispatched {
		scope := ""
		if e.Finishes != nil {
			scope = ", so the range leaves " + agree(len(held), "it", "them") + " out"
		}
		noted.note("not_dispatched", "%s will not get done as things stand%s: %s.", count(len(held), "task"), scope, firstFew(held))
	}
	if e.Refusal == 0 {
		e.noteWorkload(noted, workload)
		if e.waitsForSlot() {
			noted.noteNoFreeSlot(workload.Board)
		}
		noted.noteChangingTasks(workload.Board, workload.Work)
		noted.noteDispatch(workload.Board, e.GiveUp)
	}
	noted.noteReading(workload.Board)
}

func (e estimate) tasksBefore() string {
	before := e.work.Reach.Before
	return count(before, "task") + agree(before, " of another assignee", " of other assignees")
}

// waitsForSlot reports whether a full host is what holds the work up.
func (e estimate) waitsForSlot() bool {
	workload := e.work.Kanban
	running := len(e.work.Running)
	if e.waitingOn != "" || workload.Claimable <= running {
		return false
	}
	return running == 0 || e.Risk == verdict.RiskDispatch || e.Method == forecast.Formula
}

func (e estimate) noteWorkload(noted *Noted, workload *hermes.Workload) {
	if e.work.Reach.Before > 0 && e.Risk != verdict.RiskDependencies {
		noted.note("dependencies", "The range includes %s that must finish first.", e.tasksBefore())
	}
	isOthers := func(i int) bool { return workload.Tasks[i].Assignee != workload.Assignee }
	waitsForOthers := func(i int) bool {
		return slices.ContainsFunc(workload.Tasks[i].Waits, isOthers)
	}
	if e.Method == forecast.Formula && slices.ContainsFunc(workload.Work, waitsForOthers) {
		noted.note("dependencies_ignored", "Other assignees' tasks must finish first, and this range does not include them. "+
			"A forecast of the whole board does.")
	}
	if workload.Cap != "" && !e.work.Asked.Lanes {
		noted.note("cap_binds", "%s could run now, but kanban.%s allows %d.%s",
			count(workload.Claimable, "task"), workload.Cap, workload.Lanes, pinHint(workload.Board, workload.Cap))
	}
}

func noSuchAssignee(workload *hermes.Workload) string {
	missing := fmt.Sprintf("board %s has no open task or attempt of %s.", quoted(workload.Name), quoted(workload.Assignee))
	return missing + didYouMean(workload.Nearest)
}
