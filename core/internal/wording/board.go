package wording

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/forecast"
	"github.com/eta/eta/core/internal/hermes"
)

// Range is a likely and a worst finish; all nil when there is none.
type Range struct {
	LikelyAt      *string  `json:"likely_at"`
	WorstAt       *string  `json:"worst_at"`
	LikelySeconds *float64 `json:"likely_seconds"`
	WorstSeconds  *float64 `json:"worst_seconds"`
}

// Board is a kanban board's forecast. Its ranges cover the Tasks, and leave out those that are Waiting.
type Board struct {
	Status string `json:"status" enum:"ok,blocked_on_person,unbounded,no_data,done"`
	Answer string `json:"answer"`
	Board  string `json:"board"`
	AsOf   string `json:"as_of"`
	Range
	// DeadlineAt and ChanceByDeadline are there when a deadline was given and there is a range.
	DeadlineAt       *string         `json:"deadline_at,omitempty"`
	ChanceByDeadline *float64        `json:"chance_by_deadline,omitempty"`
	Assignees        []BoardAssignee `json:"assignees"`
	// Tasks are in the order of their likely starts.
	Tasks []BoardTask `json:"tasks"`
	// Chain holds the ids of the tasks that decide the finish, each waiting for the one before.
	Chain    []string      `json:"chain"`
	Waiting  []WaitingTask `json:"waiting"`
	Timezone string        `json:"timezone"`
	Noted
}

// BoardAssignee is the finish of one assignee's tasks.
type BoardAssignee struct {
	Name   string `json:"name"`
	Status string `json:"status" enum:"ok,blocked_on_person,unbounded,no_data"`
	// Tasks counts those in the range, and Waiting the others.
	Tasks   int `json:"tasks"`
	Waiting int `json:"waiting"`
	// BasedOnRuns is zero when the range rests on the other assignees' runs.
	BasedOnRuns int `json:"based_on_runs"`
	Range
}

// Card names a task.
type Card struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Assignee string `json:"assignee"`
}

// BoardTask is a task with its likely start and end, in seconds from now.
type BoardTask struct {
	Card
	Running      bool    `json:"running"`
	StartSeconds float64 `json:"start_seconds"`
	EndSeconds   float64 `json:"end_seconds"`
}

// WaitingTask is a task with no ETA.
type WaitingTask struct {
	Card
	Code     string `json:"code" enum:"blocked,manual_review,triage,scheduled,unassigned,no_profile,unknown_status,cycle,stalled,failing,no_history,excluded_profile,no_spawn"`
	Reason   string `json:"reason"`
	OnPerson bool   `json:"on_person"`
}

// Lines is the forecast for a chat: the board's finish, each assignee's, then the notes.
func (b Board) Lines() []string {
	lines := []string{b.Answer}
	for _, row := range b.Assignees {
		var finish, waiting string
		if row.LikelySeconds != nil {
			finish = count(row.Tasks, "task") + ", " + oddsWithin(*row.LikelySeconds, *row.WorstSeconds)
		}
		if row.Waiting > 0 {
			waiting = count(row.Waiting, "task") + " with no ETA"
		}
		lines = append(lines, row.Name+": "+cmp.Or(joinNonEmpty("; ", finish, waiting), "no ETA"))
	}
	return append(lines, b.noteLines()...)
}

// Codes of waiting tasks that are not holds.
const waitFailing, waitNoHistory = "failing", "no_history"

// WholeBoard words a board's forecast. With no board, unavailable is the reason. The deadline may be zero.
func WholeBoard(board *hermes.Board, unavailable error, made forecast.Board, now, deadline time.Time, zone evidence.Zone) Board {
	c := calendar{now.In(zone.Location)}
	b := Board{
		Board:     board.Name,
		AsOf:      iso(c.now),
		Timezone:  zone.String(),
		Range:     c.rangeOfFinishes(made.Finish),
		Noted:     noNotes(),
		Assignees: []BoardAssignee{},
		Tasks:     []BoardTask{},
		Chain:     []string{},
		Waiting:   []WaitingTask{},
	}
	b.noteZone(zone)
	b.noteNoBoard(unavailable)
	if unavailable != nil {
		b.Status = StatusNoData
		b.Answer = noETAYet + "there is no board to read."
		return b
	}
	b.listTasks(board, made)
	b.listAssignees(board, made, c)
	b.Chain = append(b.Chain, made.Chain...)
	b.Status, b.Answer = b.headline(board, made, c, deadline)
	if b.Status == StatusOK && !deadline.IsZero() {
		chance := made.Finish.ChanceBy(deadline.Sub(now).Seconds())
		b.DeadlineAt = new(iso(deadline))
		b.ChanceByDeadline = new(round(chance, 4))
		b.Answer = sentences(b.Answer, c.chanceBy(deadline, chance, ""))
	}
	if b.Status == StatusOK && len(b.Waiting) > 0 {
		b.Answer = sentences(b.Answer, agree(len(b.Waiting), "The other task has no ETA.", "The other tasks have no ETA."))
	}
	b.noteRecorded(evidence.Recorded{Impossible: board.Impossible})
	if b.Status == StatusOK {
		b.noteNoFreeSlot(board)
		b.noteChangingTasks(board, everyTask(board))
		b.noteDispatch(board, made.GiveUp)
	}
	b.noteReading(board)
	return b
}

// rangeOf takes seconds from now.
func (c calendar) rangeOf(likely, worst float64) Range {
	return Range{
		LikelyAt:      new(iso(c.after(likely))),
		WorstAt:       new(iso(c.after(worst))),
		LikelySeconds: new(seconds(likely)),
		WorstSeconds:  new(seconds(worst)),
	}
}

func (c calendar) rangeOfFinishes(finishes forecast.Finishes) Range {
	if finishes == nil || finishes.TooFar() {
		return Range{}
	}
	return c.rangeOf(finishes.Quantile(0.5), finishes.Quantile(0.9))
}

func (b *Board) listTasks(board *hermes.Board, made forecast.Board) {
	timed := board.HasLengths()
	for i, task := range board.Tasks {
		card := Card{ID: task.ID, Title: task.Title, Assignee: task.Assignee}
		timing := made.Tasks[i]
		if timing.Expected {
			b.Tasks = append(b.Tasks, BoardTask{card, task.Running, seconds(timing.Start), seconds(timing.End)})
			continue
		}
		code, reason := whyWaiting(task, board.Histories[task.Assignee], timed)
		b.Waiting = append(b.Waiting, WaitingTask{Card: card, Code: code, Reason: reason, OnPerson: task.Hold.OnPerson()})
	}
	sort.SliceStable(b.Tasks, func(x, y int) bool { return b.Tasks[x].StartSeconds < b.Tasks[y].StartSeconds })
}

// whyWaiting explains a task that has no ETA. Timed says that some run on the board shows a length.
func whyWaiting(task hermes.Task, past *hermes.ProfileHistory, timed bool) (code, reason string) {
	switch {
	case task.Hold != "":
		return string(task.Hold), holdReason(task)
	case past != nil && past.Failing:
		return waitFailing, "is with " + task.Assignee + ", whose runs keep failing"
	case timed:
		return waitFailing, "waits for a task of an assignee whose runs keep failing"
	}
	return waitNoHistory, "has no finished run on this board to go by"
}

func (b *Board) listAssignees(board *hermes.Board, made forecast.Board, c calendar) {
	tasks := map[string]int{}
	waiting := map[string][]WaitingTask{}
	for _, task := range b.Tasks {
		tasks[task.Assignee]++
	}
	for _, task := range b.Waiting {
		waiting[task.Assignee] = append(waiting[task.Assignee], task)
	}
	var borrowing []string
	for _, name := range board.Assignees() {
		row := BoardAssignee{
			Name:    name,
			Tasks:   tasks[name],
			Waiting: len(waiting[name]),
			Range:   c.rangeOfFinishes(made.Assignees[name]),
		}
		if past := board.Histories[name]; past != nil {
			row.BasedOnRuns = len(past.Runs)
		}
		row.Status = boardStatus(row.Range, row.Tasks, waiting[name])
		if row.Status == StatusUnbounded && row.Tasks+row.BasedOnRuns == 0 {
			row.Status = StatusNoData
		}
		if row.Status != StatusDone {
			b.Assignees = append(b.Assignees, row)
		}
		if row.Tasks > 0 && row.BasedOnRuns == 0 {
			borrowing = append(borrowing, name)
		}
	}
	if len(borrowing) > 0 {
		b.note("borrowed_history", "With no finished run of their own, these are taken to work like the rest of the board: %s.",
			firstFew(borrowing))
	}
}

func boardStatus(finish Range, tasks int, waiting []WaitingTask) string {
	switch {
	case finish.LikelyAt != nil:
		return StatusOK
	case tasks+len(waiting) == 0:
		return StatusDone
	case slices.ContainsFunc(waiting, func(task WaitingTask) bool { return task.Code == waitNoHistory }):
		return StatusNoData
	case tasks > 0 || slices.ContainsFunc(waiting, func(task WaitingTask) bool { return !task.OnPerson }):
		return StatusUnbounded
	}
	return StatusBlockedOnPerson
}

func (b *Board) headline(board *hermes.Board, made forecast.Board, c calendar, deadline time.Time) (status, words string) {
	status = boardStatus(b.Range, len(b.Tasks), b.Waiting)
	switch {
	case status == StatusDone:
		return status, nothingLeft
	case status == StatusNoData:
		return status, noETAYet + "no run has finished on this board, so nothing shows how long a task takes."
	case status == StatusBlockedOnPerson:
		return status, "Clock starts when " + personStep(board, everyTask(board)) + "."
	case status == StatusUnbounded && made.Finish != nil:
		return status, noETA + overAYear
	case status == StatusUnbounded:
		return status, noETA + "no open task will get done as things stand."
	}
	subject := count(len(board.Tasks), "open task")
	if len(b.Waiting) > 0 {
		subject = Count(len(b.Tasks)) + " of " + subject
	}
	return status, subject + ": " + c.oddsBy(*b.LikelySeconds, *b.WorstSeconds, deadline) + "."
}

func everyTask(board *hermes.Board) []int {
	all := make([]int, len(board.Tasks))
	for i := range all {
		all[i] = i
	}
	return all
}
