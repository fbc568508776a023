package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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

func kanbanNumbers(k *hermes.Share) *KanbanNumbers {
	if k == nil {
		return nil
	}
	all := history.Summarise(k.Runs)
	return &KanbanNumbers{
		Board: k.Name, Remaining: k.Remaining, Blocked: k.Blocked, Gated: k.Gated,
		Succeeded: all.Successes, Failed: all.Count - all.Successes, Neither: k.Neither, MedianRunMinutes: medianMinutes(all),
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
	k := work.Kanban
	if work.WaitingOn != "" || k == nil || !k.OnlyWaiting() {
		return work.WaitingOn
	}
	return personStep(k.Board, k.Work)
}

func personStep(board *hermes.Board, waiting []int) string {
	origins, verb, kind := map[string]bool{}, "reviews", "task"
	for _, i := range waiting {
		task := board.Tasks[i]
		origins[cmp.Or(task.Behind, task.ID)] = true
		if task.Hold == hermes.Blocked {
			verb, kind = "unblocks", "blocked task"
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
func undispatched(k *hermes.Share) (held []string) {
	for _, i := range k.Work {
		if task := k.Tasks[i]; task.Hold != "" && !task.Hold.OnPerson() {
			held = append(held, task.ID+" "+holdReason(task))
		}
	}
	return held
}

// kanbanSubject keeps the times for part of an assignee's work from passing for the whole.
func (e estimate) kanbanSubject() string {
	items, left := e.work.Items, len(undispatched(e.work.Kanban))
	if left == 0 || left >= items {
		return count(items, e.kindOf("task"))
	}
	return Count(items-left) + " of " + count(items, e.kindOf("task"))
}

func (e estimate) noteKanban(noted *Noted) {
	noted.noteNoBoard(e.work.KanbanUnavailable)
	k := e.work.Kanban
	if k == nil {
		return
	}
	if !k.Known && e.work.Counted && e.Refusal != verdict.Mistaken {
		noted.note("unknown_assignee", "%s", capital(noSuchAssignee(k)))
	}
	if waiting := k.Blocked + k.Gated; waiting > 0 && k.Remaining > 0 {
		noted.note("blocked_tasks", "Not counted: %s that %s blocked or behind a blocked one.",
			count(waiting, "task"), agree(waiting, "is", "are"))
	}
	if held := undispatched(k); len(held) > 0 && e.Refusal != verdict.NotDispatched {
		scope := ""
		if e.Spread != nil {
			scope = ", so the range leaves " + agree(len(held), "it", "them") + " out"
		}
		noted.note("not_dispatched", "%s will not get done as things stand%s: %s.", count(len(held), "task"), scope, firstFew(held))
	}
	if e.Refusal == 0 {
		e.noteShare(noted, k)
		if e.waitsForSlot() {
			noted.noteNoFreeSlot(k.Board)
		}
		noted.noteChangingTasks(k.Board, k.Work)
		noted.noteDispatch(k.Board, e.GiveUp)
	}
	noted.noteReading(k.Board)
}

func (e estimate) tasksBefore() string {
	before := e.work.Reach.Before
	return count(before, "task") + agree(before, " of another assignee", " of other assignees")
}

// waitsForSlot reports whether a full host is what holds the work up.
func (e estimate) waitsForSlot() bool {
	k, running := e.work.Kanban, len(e.work.Running)
	if e.waitingOn != "" || k.Claimable <= running {
		return false
	}
	return running == 0 || e.Risk == verdict.RiskDispatch || e.Method == forecast.Formula
}

func (e estimate) noteShare(noted *Noted, k *hermes.Share) {
	if e.work.Reach.Before > 0 && e.Risk != verdict.RiskDependencies {
		noted.note("dependencies", "The range includes %s that must finish first.", e.tasksBefore())
	}
	waitsForOthers := func(i int) bool {
		return slices.ContainsFunc(k.Tasks[i].Waits, func(parent int) bool { return k.Tasks[parent].Assignee != k.Assignee })
	}
	if e.Method == forecast.Formula && slices.ContainsFunc(k.Work, waitsForOthers) {
		noted.note("dependencies_ignored", "Other assignees' tasks must finish first, and this range does not include them. "+
			"A forecast of the whole board does.")
	}
	if k.Cap != "" && !e.work.LanesGiven {
		noted.note("cap_binds", "%s could run now, but kanban.%s allows %d.%s",
			count(k.Claimable, "task"), k.Cap, k.Lanes, pinHint(k.Board, k.Cap))
	}
}

func pinHint(board *hermes.Board, setting string) string {
	if setting != "max_in_progress" || !board.Dispatch.FromMemory {
		return ""
	}
	return " Hermes derives that from this machine's memory; set kanban.max_in_progress in config.yaml to pin it."
}

func noSuchAssignee(k *hermes.Share) string {
	return fmt.Sprintf("board %s has no open task or attempt of %s.", quoted(k.Name), quoted(k.Assignee)) + didYouMean(k.Nearest)
}

func (n *Noted) noteNoBoard(reason error) {
	if reason != nil {
		n.note("kanban_unavailable", "The kanban board was not read: %v.", reason)
	}
}

// giveUpWorthSaying is the chance from which a task's giving up is noted: beyond what "worst" leaves out.
const giveUpWorthSaying = 0.1

func (n *Noted) noteNoFreeSlot(board *hermes.Board) {
	d := board.Dispatch
	if running := board.RunningInAll(); d.MaxInProgress > 0 && running >= d.MaxInProgress {
		n.note("no_free_slot", "No slot is free: all boards together run %s, and kanban.max_in_progress is %d.%s",
			count(running, "task"), d.MaxInProgress, pinHint(board, "max_in_progress"))
	}
}

func (n *Noted) noteDispatch(board *hermes.Board, giveUp float64) {
	d := board.Dispatch
	if giveUp >= giveUpWorthSaying {
		n.note("failure_limit", "The chance that a task fails until Hermes blocks it is %s. "+
			"The times hold only if it is unblocked at once.", Percent(giveUp))
	}
	if d.InGateway != nil && !*d.InGateway {
		n.note("no_dispatcher", "kanban.dispatch_in_gateway is off. The range holds only while some other dispatcher is running.")
	}
	if d.ReviewsByHand() {
		n.note("manual_reviews", "Reviews wait for a person (kanban.review_dispatch is off), and the range has no time for them.")
	}
}

// noteChangingTasks names the tasks that the dispatcher is about to turn into ready work.
func (n *Noted) noteChangingTasks(board *hermes.Board, tasks []int) {
	var stale, triage []string
	for _, i := range tasks {
		switch task := &board.Tasks[i]; {
		case task.Stale:
			stale = append(stale, task.ID)
		case task.Decomposes():
			triage = append(triage, task.ID)
		}
	}
	if len(stale) > 0 {
		n.note("run_stale", "With no heartbeat for an hour, these start over at the dispatcher's next tick: %s.", firstFew(stale))
	}
	if len(triage) > 0 {
		n.note("triage_counted", "Each task in triage counts as one, but Hermes may split or reassign it: %s.", firstFew(triage))
	}
}

func (n *Noted) noteUnparsed(values []string) {
	if len(values) > 0 {
		n.note("value_unparsed", "Not understood in Hermes's files: %s.", firstFew(values))
	}
}

func (n *Noted) noteReading(board *hermes.Board) {
	n.noteUnparsed(board.Unparsed)
	if others := board.Dispatch.Others; len(others) > 0 {
		n.note("settings_not_simulated", "The forecast does not allow for these settings: %s.", strings.Join(others, ", "))
	}
	if board.Sampled {
		n.note("kanban_sampled", "The board came through Hermes's kanban tools, so the attempts of only a few tasks were seen.")
	}
	if board.Truncated {
		n.note("kanban_truncated", "The listing was cut off, so there may be more work than this counts.")
	}
	if len(board.Unreadable) > 0 {
		n.note("boards_unreadable", "Other boards share the cap but could not be read, so the work may take longer: %s.",
			firstFew(board.Unreadable))
	}
}
