package forecast

import (
	"slices"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/request"
)

// OnBoard is what playing the whole board adds to one assignee's forecast.
type OnBoard struct {
	Played bool
	// Before counts the other assignees' tasks that this work depends on.
	Before int
	// StuckAssignee holds this work back by failing.
	StuckAssignee string
	// GiveUp is the chance that a task reaches its failure limit and waits for a person.
	GiveUp float64
}

// playsBoard reports whether the board alone describes the work. A caller's own counts and lengths
// describe some other work, which is played as a plain batch.
func (f *Forecast) playsBoard(work evidence.Work) bool {
	args := work.Args
	return work.Kanban != nil && len(work.Sources) == 1 && f.Origin == FromHistory && request.Retries(args) &&
		args.RemainingItems == nil && args.Lanes == nil && work.Ahead == 0 && len(args.RunningMinutes) == 0 && args.SuccessRate == nil
}

func (f *Forecast) simulateOnBoard(work evidence.Work) {
	share := work.Kanban
	needed, released := ancestry(share.Tasks, share.Work), map[int]bool{}
	for _, i := range needed {
		released[i] = share.OnlyWaiting() && share.Tasks[i].Hold.OnPerson()
	}
	d := dispatcher{plan: newPlan(share.Board, released)}
	for _, i := range needed {
		switch c := d.own[i]; {
		case c.starts && !c.finishes:
			f.Refusal, f.StuckAssignee = BehindFailures, c.Assignee
			return
		case c.finishes && c.Assignee != share.Assignee:
			f.Before++
		case c.finishes:
			c.group, f.Played = 0, true
		}
	}
	if !f.Played {
		f.Refusal = NotDispatched
		return
	}
	outcomes, limit := make([]outcome, d.paths), newDailyCap(work)
	for path := range outcomes {
		played := d.play(path)
		played.starts = float64(work.Items-len(work.Running)) + played.failures
		if outcomes[path] = limit.hold(played.outcome, work.Lanes); played.gaveUp {
			f.GiveUp += 1 / float64(d.paths)
		}
	}
	f.conclude(work, outcomes)
	switch {
	case f.Overdue > 0:
		f.Risk, f.RiskCost = RiskOverdue, 0
	case f.Risk == RiskQueue && f.Before > 0:
		f.Risk = RiskDependencies
	case f.Risk == RiskQueue:
		f.Risk = RiskDispatch
	}
}

// ancestry lists some tasks and all that they wait for.
func ancestry(tasks []evidence.Task, of []int) []int {
	all, seen := slices.Clone(of), make([]bool, len(tasks))
	for _, i := range of {
		seen[i] = true
	}
	for next := 0; next < len(all); next++ {
		for _, parent := range tasks[all[next]].Waits {
			if !seen[parent] {
				seen[parent], all = true, append(all, parent)
			}
		}
	}
	return all
}
