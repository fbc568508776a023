package hermes

import (
	"slices"

	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/model"
	"github.com/eta/eta/core/internal/plan"
)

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
	if runs := board.PooledRuns(); history.HasLength(runs) {
		planner.pooled = &model.History{Runs: runs}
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
	if own := p.Histories[profile]; own != nil && history.HasLength(own.SimulationRuns) {
		past = &model.History{Runs: own.SimulationRuns}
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
	past := p.Histories[task.Assignee]
	item := plan.Item{
		Label:        task.ID,
		Lane:         p.lane(task.Assignee),
		Count:        1,
		Running:      task.Running,
		Elapsed:      task.Elapsed,
		Retried:      true,
		FailureLimit: max(limit-task.ConsecutiveFailures, 1),
		Hopeless:     past != nil && past.Failing && task.Assignee != p.asked,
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
	past := p.Histories[profile]
	if past == nil || past.Reviewer == "" || p.Dispatch.ReviewsByHand() || p.lane(past.Reviewer) == noLane {
		return nil
	}
	return &plan.FollowUp{
		Lane:   p.lane(past.Reviewer),
		Chance: float64(past.HandedOff) / float64(max(past.Finished, 1)),
		// One more hand-off that was approved keeps a task from coming back for ever.
		SendBack: min(float64(past.SentBack)/float64(past.HandedOff+1), 1-history.LowestRate),
	}
}
