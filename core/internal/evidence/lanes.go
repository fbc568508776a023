package evidence

import (
	"maps"
	"slices"

	"github.com/eta/eta/core/internal/hermes"
	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/model"
	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

const (
	// maxItemLanes is far above any real pipeline's, and keeps fitting a model to each within seconds.
	maxItemLanes = 1000
	// Above fewLanes, one read of every lane costs less than a read of each. Chosen.
	fewLanes = 8
)

// addItemLanes gives the plan's lane for each one that a listed item names. Where that has no run with a
// length, it is the question's own.
func (p *planner) addItemLanes() (map[string]int, error) {
	names := map[string]bool{}
	laneOf := map[string]int{}
	for i := range p.listed {
		if typed := p.listed[i].Lane; typed != "" {
			laneOf[typed] = plan.Own
			names[request.LaneName(typed)] = true
		}
	}
	delete(names, p.Name)
	if len(names) > maxItemLanes {
		return nil, request.Errorf(request.LimitExceeded,
			"items name %d lanes; the limit is %d. Tell items apart by item or tags instead", len(names), maxItemLanes)
	}
	sorted := slices.Sorted(maps.Keys(names))
	runs, err := p.readLanes(sorted)
	if err != nil {
		return nil, err
	}
	added := map[string]int{}
	for _, name := range sorted {
		if !history.HasLength(runs[name]) {
			p.EmptyLanes = append(p.EmptyLanes, name)
			continue
		}
		past := &model.History{Runs: runs[name], SuccessRate: p.SuccessRate}
		added[name] = len(p.Plan.Lanes)
		p.Plan.Lanes = append(p.Plan.Lanes, plan.Lane{Name: name, History: past, Pool: plan.Own})
	}
	for typed := range laneOf {
		if lane, found := added[request.LaneName(typed)]; found {
			laneOf[typed] = lane
		}
	}
	if len(added) > 0 && !slices.Contains(p.Sources, recordedRuns) {
		p.Sources = append(p.Sources, recordedRuns)
	}
	return laneOf, nil
}

func (p *planner) readLanes(names []string) (map[string][]hostabi.Run, error) {
	runs := map[string][]hostabi.Run{}
	together := len(names) > fewLanes
	if together {
		all, err := p.source.AllLanes()
		if err != nil {
			return nil, err
		}
		runs = all.ByLane()
	}
	for _, name := range names {
		if together && name != hermes.Subagents {
			continue
		}
		recorded, err := p.source.Lane(name)
		if err != nil {
			return nil, err
		}
		runs[name] = recorded.Runs
		p.Impossible += recorded.Impossible
	}
	return runs, nil
}

// addOtherLanesRuns shows each lane that has a named item how the other lanes ran its items.
func (s Source) addOtherLanesRuns(p *plan.Plan) error {
	wanted := itemsOfInterest(p)
	all := map[string]bool{}
	for _, names := range wanted {
		maps.Copy(all, names)
	}
	if len(all) == 0 {
		return nil
	}
	query := hostabi.RunsQuery{Items: new(slices.Sorted(maps.Keys(all)))}
	recorded, err := s.read(query, func(name string) bool { return len(p.Lanes) > 1 || !isPartOf(name, p.Lanes[plan.Own].Name) })
	if err != nil {
		return err
	}
	runsOf := map[string][]int{}
	for i := range recorded.Runs {
		name := recorded.Runs[i].Item
		runsOf[name] = append(runsOf[name], i)
	}
	for index, names := range wanted {
		lane := p.Lanes[index]
		var found []int
		for name := range names {
			found = append(found, runsOf[name]...)
		}
		slices.Sort(found)
		for _, i := range found {
			if !isPartOf(recorded.Runs[i].Lane, lane.Name) {
				lane.History.Others = append(lane.History.Others, recorded.Runs[i])
			}
		}
	}
	return nil
}

// itemsOfInterest holds, for each lane that has a named item, the names of its items and of its newest runs.
func itemsOfInterest(p *plan.Plan) []map[string]bool {
	wanted := make([]map[string]bool, len(p.Lanes))
	for i := range p.Items {
		item := &p.Items[i]
		if item.Item == "" {
			continue
		}
		if wanted[item.Lane] == nil {
			wanted[item.Lane] = map[string]bool{}
			newest := history.Newest(p.Lanes[item.Lane].History.Runs, history.Memory)
			for r := range newest {
				wanted[item.Lane][newest[r].Item] = true
			}
			delete(wanted[item.Lane], "")
		}
		wanted[item.Lane][item.Item] = true
	}
	return wanted
}

// RunInProgress is the plan of one run that has lasted some seconds, in a lane with these runs.
func (s Source) RunInProgress(lane string, past model.History, run model.Running) (plan.Plan, error) {
	past.Running = []model.Running{run}
	p := plan.New(lane, &past)
	p.Add(plan.Item{Evidence: run.Evidence, Count: 1, Running: true, Elapsed: run.Elapsed, Awaited: true})
	return p, s.addOtherLanesRuns(&p)
}
