package evidence

import (
	"maps"
	"slices"

	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/lanename"
	"github.com/eta/eta/core/internal/model"
	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

const (
	// Above fewLanes, one read of all the lanes costs less than a read of each. Chosen.
	fewLanes = 8
	// sharedRuns is how many of its items' newest runs a plan learns from in all lanes, beside runsPerItem for each. Chosen.
	sharedRuns = 5 * longMemory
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
	if len(names) > request.MaxItemLanes {
		return nil, request.TooManyItemLanes(len(names))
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

// readLanes reads the lanes that items name.
func (p *planner) readLanes(names []string) (map[string][]hostabi.Run, error) {
	d := depthOf(p.args)
	// The formula knows only the question's own lane.
	d.formula = false
	sources, err := p.source.readTogether(names, d)
	if err != nil {
		return nil, err
	}
	runs := map[string][]hostabi.Run{}
	for _, name := range names {
		source, isRead := sources[name]
		if !isRead {
			source = p.source
		}
		recorded, err := source.readLane(name, d)
		if err != nil {
			return nil, err
		}
		runs[name] = recorded.Runs
		p.Impossible += recorded.Impossible
	}
	return runs, nil
}

// readTogether asks for many lanes in one query, and gives a source for each that came whole.
func (s Source) readTogether(names []string, d depth) (map[string]Source, error) {
	if len(names) <= fewLanes {
		return nil, nil
	}
	query := hostabi.RunsQuery{Lanes: &names, Newest: d.newest + spareRuns}
	reply, _, err := s.askForRuns(query)
	parts := splitByLane(reply.Runs)
	sources := map[string]Source{}
	for _, name := range names {
		runs := slices.Concat(parts[name]...)
		if name != lanename.Delegates && (!reply.More || len(runs) < query.Newest) {
			sources[name] = s.over(hostabi.History{Runs: runs})
		}
	}
	return sources, err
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
	runs, err := s.RunsOfItems(all, sharedRuns+runsPerItem*len(all))
	if err != nil {
		return err
	}
	runsOf := map[string][]int{}
	for i := range runs {
		runsOf[runs[i].Item] = append(runsOf[runs[i].Item], i)
	}
	for index, names := range wanted {
		lane := p.Lanes[index]
		var found []int
		for name := range names {
			found = append(found, runsOf[name]...)
		}
		slices.Sort(found)
		for _, i := range found {
			if lane.Name == "" || !lanename.Of(lane.Name).Has(runs[i].Lane) {
				lane.History.Others = append(lane.History.Others, runs[i])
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
