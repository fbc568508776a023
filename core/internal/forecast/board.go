package forecast

import (
	"cmp"
	"slices"

	"github.com/eta/eta/core/internal/hermes"
	"github.com/eta/eta/core/internal/plan"
)

// Board is a whole board's forecast. It covers the tasks that will get done with nobody stepping in.
type Board struct {
	// Finish is nil when there is no such task, and so is an assignee's entry.
	Finish    Finishes
	Assignees map[string]Finishes
	// Tasks has an entry for each of the board's tasks.
	Tasks []Timing
	// Chain holds the ids of the tasks that decide the finish, each waiting for the one before.
	Chain []string
	// GiveUp is the chance that a task reaches its failure limit and waits for a person.
	GiveUp float64
}

// MakeBoard plays the board. The checkpoint is as [plan.Plan] describes it.
func MakeBoard(board *hermes.Board, checkpoint func()) Board {
	made := Board{Assignees: map[string]Finishes{}, Tasks: make([]Timing, len(board.Tasks))}
	planned := board.Plan()
	planned.Checkpoint = checkpoint
	fitted := fit(&planned.Plan, nil)
	if !fitted.complete || !slices.ContainsFunc(planned.Items, func(item plan.Item) bool { return item.Awaited }) {
		return made
	}
	played := play(fitted, details{spans: true})
	made.Finish = played.finishesFrom(0)
	made.GiveUp = played.giveUp()

	made.addAssignees(board, planned, played)
	timeline := played.timeline()
	for task, item := range planned.ItemOf {
		if planned.Finishes(task) {
			made.Tasks[task] = timeline[item]
		}
	}
	made.Chain = made.chainToLast(board)
	return made
}

// addAssignees takes, on each path, the end of each assignee's last task. It needs the spans unsorted.
func (b *Board) addAssignees(board *hermes.Board, planned *hermes.BoardPlan, played *paths) {
	for task, item := range planned.ItemOf {
		if !planned.Finishes(task) {
			continue
		}
		assignee := board.Tasks[task].Assignee
		if b.Assignees[assignee] == nil {
			b.Assignees[assignee] = make(Finishes, len(b.Finish))
		}
		finishes := b.Assignees[assignee]
		ends := played.ends[item]
		// A task that some path never reached lies beyond the horizon, like that path's finish.
		if len(ends) < len(finishes) {
			ends = played.finishes
		}
		for path, end := range ends {
			finishes[path] = max(finishes[path], end)
		}
	}
	for _, finishes := range b.Assignees {
		slices.Sort(finishes)
		finishes.smooth()
	}
}

// chainToLast ends with the task that likely ends last, and goes back through the parents that hold it longest.
func (b *Board) chainToLast(board *hermes.Board) (ids []string) {
	endsSooner := func(x, y int) int { return cmp.Compare(b.Tasks[x].End, b.Tasks[y].End) }
	candidates := make([]int, len(b.Tasks))
	for i := range candidates {
		candidates[i] = i
	}
	for len(candidates) > 0 {
		last := slices.MaxFunc(candidates, endsSooner)
		if !b.Tasks[last].Expected {
			break
		}
		ids = append(ids, board.Tasks[last].ID)
		candidates = board.Tasks[last].Waits
	}
	slices.Reverse(ids)
	return ids
}
