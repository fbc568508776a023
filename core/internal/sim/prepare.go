package sim

import (
	"cmp"
	"slices"

	"github.com/eta/eta/core/internal/model"
	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/core/internal/portable"
)

// New prepares a plan, given the runs of each of its items.
func New(p *plan.Plan, runs []Runs) *Simulator {
	s := &Simulator{
		plan:      p,
		paths:     pathsFor(p),
		items:     make([]item, len(p.Items)),
		workers:   cmp.Or(p.Workers, unlimited),
		calendar:  newCalendar(p.Calendar),
		ready:     newRankSet(len(p.Items)),
		followUps: newRankSet(len(p.Items)),
	}
	for i, workers := range p.Pools {
		metered := i == plan.Own && len(p.Allowances) > 0
		s.pools = append(s.pools, pool{workers: cmp.Or(workers, unlimited), metered: metered})
	}
	for _, planned := range p.Groups {
		shared := &group{workers: planned.Workers}
		for _, index := range planned.Pools {
			s.pools[index].group = shared
			shared.pools = append(shared.pools, &s.pools[index])
		}
	}
	samplers := map[stream]*model.Sampler{}
	for i, successors := range p.Dependencies().Reversed() {
		it := &s.items[i]
		*it = item{Item: &p.Items[i], index: i, successors: successors, overdue: runs[i].Overdue}
		s.prepare(it, runs[i], samplers)
		s.byRank = append(s.byRank, it)
	}
	s.prepareStarted()
	// An item's rank is its position in the priority list.
	slices.SortFunc(s.byRank, func(a, b *item) int {
		return cmp.Or(cmp.Compare(b.Priority, a.Priority), a.index-b.index)
	})
	for rank, it := range s.byRank {
		it.rank = rank
	}
	return s
}

// stream is a series of draws that share a past.
type stream struct {
	lane  int
	model *model.Model
}

func (s *Simulator) prepare(it *item, runs Runs, samplers map[stream]*model.Sampler) {
	if it.Count == 0 {
		return
	}
	newStep := func(lane int, source Source) step {
		key := stream{lane, source.Model}
		if samplers[key] == nil {
			samplers[key] = source.Model.NewSampler(uint64(len(s.samplers)))
			s.samplers = append(s.samplers, samplers[key])
		}
		return step{samplers[key], source.Prediction, &s.pools[s.plan.Lanes[lane].Pool]}
	}
	it.work = newStep(it.Lane, runs.Work)
	if it.FollowUp != nil {
		it.followUp = newStep(it.FollowUp.Lane, runs.FollowUp)
		it.inFollowUp = it.FollowUp.Reached
	}
	if it.Running {
		it.remaining = it.step().prediction.Remaining(it.Elapsed, s.paths)
	}
	if it.Count > 1 {
		it.stragglers = &stragglers{spread: runs.Work.Model.Spread()}
	}
}

// pathsFor gives a bigger plan fewer paths. Chosen: its finish is a sum of more runs, which varies less.
// The sizes keep every plain count above a few runs at one number of paths, so that one more item never
// changes which paths are played.
func pathsFor(p *plan.Plan) int {
	const sizeOfCount, dependenciesPerRun = 16, 4
	size := 0
	for i := range p.Items {
		it := &p.Items[i]
		if it.Running {
			size++
		} else {
			size += min(it.Count, sizeOfCount) + len(it.After)/dependenciesPerRun
		}
	}
	paths := portable.Paths
	for _, most := range [...]int{sizeOfCount - 1, 100, 160, 1500, 15_000} {
		if size > most {
			paths /= 2
		}
	}
	return paths
}
