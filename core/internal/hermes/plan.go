package hermes

import (
	"cmp"
	"slices"

	"github.com/eta/eta/core/internal/history"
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
func (k *Share) Plan(tasks []int, own *model.History) (*BoardPlan, Reach) {
	p := &BoardPlan{}
	planner := newPlanner(p, k.Board)
	planner.lanes[k.Assignee] = planner.addLane(k.Assignee, own)
	planner.asked = k.Assignee
	planner.pooled = cmp.Or(planner.pooled, own)
	needed := dependencies(k.Tasks).Ancestry(tasks)
	for _, i := range needed {
		planner.released[i] = k.OnlyWaiting() && k.Tasks[i].Hold.OnPerson()
	}
	k.addBoards(p, planner)

	var reach Reach
	for _, i := range needed {
		switch assignee := k.Tasks[i].Assignee; {
		case p.ItemOf[i] == NoItem:
		case !p.Finishes(i):
			reach.FailingAssignee = cmp.Or(reach.FailingAssignee, assignee)
		case assignee != k.Assignee:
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
func (k *Share) InOrder() []int {
	place := make([]int, len(k.Tasks))
	for i, task := range dependencies(k.Tasks).Sorted() {
		place[task] = i
	}
	stage := func(i int) int {
		switch task := &k.Tasks[i]; {
		case task.Hold != "" && !task.Hold.OnPerson():
			return 2
		case task.Running:
			return 0
		}
		return 1
	}
	tasks := slices.Clone(k.Work)
	slices.SortStableFunc(tasks, func(a, b int) int { return cmp.Or(stage(a)-stage(b), place[a]-place[b]) })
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
	// The dispatcher claims by priority, then by age. The tasks take the priorities below zero.
	slices.SortFunc(tasks, func(a, b plannedTask) int {
		return cmp.Or(
			cmp.Compare(b.Priority, a.Priority),
			cmp.Compare(a.CreatedAt, b.CreatedAt),
			cmp.Compare(a.ID, b.ID),
			a.item-b.item,
		)
	})
	decomposed := 0
	for place, task := range tasks {
		p.Items[task.item].Priority = -1 - place
		if task.Status != "triage" {
			continue
		}
		// All boards share the few triage tasks that a tick makes ready.
		if ticks := decomposed / b.Dispatch.AutoDecomposePerTick; ticks > 0 {
			p.Items[task.item].Scenarios = []plan.Scenario{{Delay: float64(ticks) * p.Tick}}
		}
		decomposed++
	}
	if len(p.Pools) == 0 {
		p.Pools = []int{0}
	}
}

// planner adds one board to a plan. Each profile is a lane with a pool of its own.
type planner struct {
	*Board
	plan  *plan.Plan
	lanes map[string]int
	// pooled is the history of a profile that has none. It is nil when there is no run to go by.
	pooled *model.History
	// asked is the profile that the question is about. Whether it fails too often is not the board's to judge.
	asked string
	// released tasks are taken to be unblocked now.
	released map[int]bool
	planned  []plannedTask
	pools    []int
}

type plannedTask struct {
	*Task
	item int
}

func newPlanner(p *BoardPlan, board *Board) *planner {
	planner := &planner{Board: board, plan: &p.Plan, lanes: map[string]int{}, released: map[int]bool{}}
	if attempts := board.PooledAttempts(); history.HasLength(attempts) {
		planner.pooled = &model.History{Runs: attempts}
	}
	return planner
}

const noLane = -1

func (p *planner) addLane(profile string, past *model.History) int {
	p.pools = append(p.pools, len(p.plan.Pools))
	p.plan.Pools = append(p.plan.Pools, p.Dispatch.MaxInProgressPerProfile)
	p.plan.Lanes = append(p.plan.Lanes, plan.Lane{Name: profile, History: past, Pool: len(p.plan.Pools) - 1})
	return len(p.plan.Lanes) - 1
}

// capBoard makes the board's profiles share its cap, if it has one.
func (p *planner) capBoard() {
	if p.Dispatch.BoardCap > 0 {
		p.plan.Groups = append(p.plan.Groups, plan.Group{Workers: p.Dispatch.BoardCap, Pools: p.pools})
	}
}

// lane goes by a profile's own attempts, or by the whole board's when it has none. With neither it is noLane.
func (p *planner) lane(profile string) int {
	if lane, known := p.lanes[profile]; known {
		return lane
	}
	past := p.pooled
	if record := p.Records[profile]; record != nil && history.HasLength(record.Attempts) {
		past = &model.History{Runs: record.Attempts}
	}
	if past == nil {
		return noLane
	}
	p.lanes[profile] = p.addLane(profile, past)
	return p.lanes[profile]
}

// addTasks adds the tasks that the dispatcher will get to, and gives each task's item.
func (p *planner) addTasks() []int {
	itemOf := slices.Repeat([]int{NoItem}, len(p.Tasks))
	neverEnds := func(task int) bool { return itemOf[task] == NoItem || p.plan.Items[itemOf[task]].Hopeless }
	for _, i := range dependencies(p.Tasks).Sorted() {
		task := &p.Tasks[i]
		held := task.Hold != "" && task.Behind == "" && !p.released[i]
		if held || slices.ContainsFunc(task.Waits, neverEnds) || p.lane(task.Assignee) == noLane {
			continue
		}
		item := p.item(task)
		for _, parent := range task.Waits {
			item.After = append(item.After, itemOf[parent])
		}
		itemOf[i] = p.plan.Add(item)
		p.planned = append(p.planned, plannedTask{task, itemOf[i]})
	}
	return itemOf
}

func (p *planner) item(task *Task) plan.Item {
	limit := p.Dispatch.FailureLimit
	if task.MaxRetries > 0 {
		limit = task.MaxRetries
	}
	record := p.Records[task.Assignee]
	item := plan.Item{
		Label:        task.ID,
		Lane:         p.lane(task.Assignee),
		Count:        1,
		Running:      task.Running,
		Elapsed:      task.Elapsed,
		Retried:      true,
		FailureLimit: max(limit-task.ConsecutiveFailures, 1),
		Hopeless:     record != nil && record.Failing && task.Assignee != p.asked,
		FollowUp:     p.review(task.Implementer),
	}
	// A task in review is with its reviewer, and goes back to whoever handed it over.
	if task.Reviewing {
		review := plan.FollowUp{Lane: item.Lane, Reached: true}
		if implementer := p.lane(task.Implementer); item.FollowUp != nil && implementer != noLane {
			review.SendBack = item.FollowUp.SendBack
			item.Lane = implementer
		}
		item.FollowUp = &review
	}
	return item
}

// review is how a profile's work has been reviewed, or nil if no profile reviews it.
func (p *planner) review(profile string) *plan.FollowUp {
	record := p.Records[profile]
	if record == nil || record.Reviewer == "" || p.Dispatch.ReviewsByHand() || p.lane(record.Reviewer) == noLane {
		return nil
	}
	return &plan.FollowUp{
		Lane:   p.lane(record.Reviewer),
		Chance: float64(record.HandedOff) / float64(max(record.Finished, 1)),
		// One more hand-off that was approved keeps a task from coming back for ever.
		SendBack: min(float64(record.SentBack)/float64(record.HandedOff+1), 1-history.LowestRate),
	}
}
