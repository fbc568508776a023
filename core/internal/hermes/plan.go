package hermes

import (
	"cmp"
	"slices"

	"github.com/eta/eta/core/internal/model"
	"github.com/eta/eta/core/internal/plan"
)

// NoItem stands for a task that the dispatcher will not get to.
const NoItem = -1

// BoardPlan is the open work of a board and of those that share its cap.
type BoardPlan struct {
	plan.Plan
	// ItemOf gives the item of each task of the board that was asked about, or NoItem.
	ItemOf []int
}

// Finishes reports whether a task will get done with nobody stepping in.
func (p *BoardPlan) Finishes(task int) bool {
	return p.ItemOf[task] != NoItem && !p.Items[p.ItemOf[task]].Hopeless
}

// Plan awaits every task of the board that will get done.
func (b *Board) Plan() *BoardPlan {
	p := &BoardPlan{}
	b.addBoards(p, newPlanner(p, b))
	for task, item := range p.ItemOf {
		if p.Finishes(task) {
			p.Items[item].Awaited = true
		}
	}
	return p
}

// Reach is how far the dispatcher gets with the tasks that a question is about.
type Reach struct {
	// Items are those of the tasks that will get done: the running ones first, then as they can start.
	Items []int
	// Before counts the other assignees' tasks that they depend on.
	Before int
	// FailingAssignee holds them back by failing.
	FailingAssignee string
}

// Plan awaits some tasks of the Work. The assignee's lane is the plan's own, and goes by a history.
func (w *Workload) Plan(tasks []int, own *model.History) (*BoardPlan, Reach) {
	p := &BoardPlan{}
	planner := newPlanner(p, w.Board)
	planner.lanes[w.Assignee] = planner.addLane(w.Assignee, own)
	planner.asked = w.Assignee
	planner.pooled = cmp.Or(planner.pooled, own)
	needed := dependencies(w.Tasks).Ancestry(tasks)
	for _, i := range needed {
		planner.released[i] = w.OnlyWaiting() && w.Tasks[i].Hold.OnPerson()
	}
	w.addBoards(p, planner)

	var reach Reach
	for _, i := range needed {
		switch assignee := w.Tasks[i].Assignee; {
		case p.ItemOf[i] == NoItem:
		case !p.Finishes(i):
			reach.FailingAssignee = cmp.Or(reach.FailingAssignee, assignee)
		case assignee != w.Assignee:
			reach.Before++
		default:
			p.Items[p.ItemOf[i]].Awaited = true
			reach.Items = append(reach.Items, p.ItemOf[i])
		}
	}
	return p, reach
}

// InOrder gives the tasks of the Work as they can start: running ones first, held ones last, and each
// after those that it waits for.
func (w *Workload) InOrder() []int {
	position := make([]int, len(w.Tasks))
	for i, task := range dependencies(w.Tasks).Sorted() {
		position[task] = i
	}
	stage := func(i int) int {
		switch task := &w.Tasks[i]; {
		case task.Hold != "" && !task.Hold.OnPerson():
			return 2
		case task.Running:
			return 0
		}
		return 1
	}
	tasks := slices.Clone(w.Work)
	slices.SortStableFunc(tasks, func(a, b int) int { return cmp.Or(stage(a)-stage(b), position[a]-position[b]) })
	return tasks
}

// addBoards plans the board with the planner that is given, then the others, as the dispatcher sees them.
func (b *Board) addBoards(p *BoardPlan, own *planner) {
	p.Workers = b.Dispatch.MaxInProgress
	p.Tick = b.Dispatch.IntervalSeconds
	p.ItemOf = own.addTasks()
	own.capBoard()
	tasks := own.planned
	for i := range b.Others {
		other := newPlanner(p, &b.Others[i])
		other.pooled = own.pooled
		other.addTasks()
		other.capBoard()
		tasks = append(tasks, other.planned...)
	}
	p.orderTasks(tasks, b.Dispatch)
	if len(p.Pools) == 0 {
		p.Pools = []int{0}
	}
}

// orderTasks gives the tasks the priorities below zero, in the order in which they are claimed, and delays
// those that must first leave triage.
func (p *BoardPlan) orderTasks(tasks []plannedTask, dispatch Dispatch) {
	slices.SortFunc(tasks, func(a, b plannedTask) int { return cmp.Or(claimOrder(a.Task, b.Task), a.item-b.item) })
	decomposed := 0
	for position, task := range tasks {
		p.Items[task.item].Priority = -1 - position
		if task.Status != "triage" {
			continue
		}
		// All boards share the few triage tasks that a tick makes ready.
		if ticks := decomposed / dispatch.AutoDecomposePerTick; ticks > 0 {
			p.Items[task.item].Scenarios = []plan.Scenario{{Delay: float64(ticks) * p.Tick}}
		}
		decomposed++
	}
}
