package evidence

import (
	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/core/internal/precedent"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// Batch is a batch under way.
type Batch struct {
	ID string
	// Finished counts its runs that have ended, and Earlier the batches that its outlook rests on.
	Finished, Earlier int
	// Failed counts the finished runs that failed, and Worked adds up the lengths of them all.
	Failed int
	Worked float64
	// Age is the time since the first of them started, and Silence the time since the last ended.
	Age, Silence float64
}

// tally adds up the batch's finished runs.
func (b *Batch) tally(runs []hostabi.Run, now hostabi.Instant) {
	var ended float64
	for i := range runs {
		run := &runs[i]
		if run.Batch != b.ID {
			continue
		}
		if !run.Success {
			b.Failed++
		}
		b.Worked += run.DurationSeconds
		age := float64(now - run.StartedAt)
		b.Age = max(b.Age, age)
		ended = max(ended, b.Age-age+run.DurationSeconds)
	}
	b.Silence = max(b.Age-ended, 0)
}

// dependency says that one of a plan's items waits for another.
type dependency struct{ item, after int }

// addBatch adds what the lane's earlier batches had and this one has not reached. It gives the
// dependencies that they showed.
func (p *planner) addBatch() (learned []dependency) {
	if p.args.Batch == "" {
		return nil
	}
	underway := p.underway()
	if p.Length == 0 {
		underway.Slowdown = learnSlowdown(p.args.Batch, p.own)
	}
	outlook := precedent.Learn(underway)
	p.Batch = &Batch{ID: p.args.Batch, Finished: outlook.Finished, Earlier: outlook.Earlier}
	p.Batch.tally(p.Runs, p.now)
	if !p.Asked.Lanes && p.Kanban == nil {
		p.Plan.Workers = outlook.Workers
		p.Plan.WidthSoFar = outlook.WidthSoFar
	}

	itemOf := p.itemOf
	for _, coming := range outlook.Items[len(p.listed):] {
		item := p.piece
		item.Count = coming.Count
		item.Priority = listedPriority
		itemOf = append(itemOf, p.Plan.Add(item))
	}
	possible := false
	for i, from := range outlook.Items {
		item := &p.Plan.Items[itemOf[i]]
		if i >= len(p.listed) || p.isBlank(item) {
			item.NameAssumed = i < len(p.listed) && from.Name != ""
			item.Item = from.Name
			item.Tags = from.Tags
		}
		item.Scenarios = append(item.Scenarios, from.Scenarios...)
		for _, after := range from.After {
			learned = append(learned, dependency{itemOf[i], itemOf[after]})
		}
		switch {
		case i < len(p.listed):
		case p.args.RemainingItems != nil:
			p.unnamed -= item.Count
		case item.Expected():
			p.Items += item.Count
		}
		possible = possible || item.Chance() > 0
	}
	// A batch is not done while an item may still come.
	if possible {
		p.Items = max(p.Items, 1)
	}
	// Only an earlier batch can show that nothing is left.
	p.Counted = p.Counted || possible || outlook.Earlier > 0
	if p.Kanban == nil {
		p.unseen = outlook.Unseen[:min(len(outlook.Unseen), p.Items)]
	}
	if outlook.Earlier == 0 {
		p.own.FirstBatch = true
		p.startUnseen()
	}
	return learned
}

// startUnseen takes the first items that are left to be the ones that the workers are busy with.
func (p *planner) startUnseen() {
	if len(p.unseen) == 0 {
		return
	}
	elapsed := p.unseen
	for i, listed := range p.listed {
		if len(elapsed) > 0 && len(listed.After) == 0 {
			item := &p.Plan.Items[p.itemOf[i]]
			item.Running = true
			item.Inferred = true
			item.Elapsed = elapsed[0]
			elapsed = elapsed[1:]
		}
	}
	p.unplaced = elapsed
}

func (p *planner) underway() precedent.Underway {
	underway := precedent.Underway{
		Now:   p.now,
		Runs:  p.Runs,
		Batch: p.args.Batch,
		// The formula counts the items that it is given.
		Complete: p.args.RemainingItems != nil || p.Asked.Method == "formula" && p.Listed,
		Watched:  p.args.Items != nil && !p.args.FinishedOnly || p.args.RunningMinutes != nil || len(p.Running) > 0,
		Followed: p.args.FinishedOnly,
		Workers:  request.Or(p.args.Lanes, 0),
	}
	if p.args.RemainingItems != nil {
		underway.Unlisted = p.unnamed
	}
	for _, index := range p.itemOf {
		item := &p.Plan.Items[index]
		underway.Listed = append(underway.Listed, precedent.Listed{
			Item: item.Item, Running: item.Running, Elapsed: item.Elapsed, Blank: p.isBlank(item),
		})
	}
	return underway
}

// isBlank reports whether the caller has said nothing of what an item is.
func (p *planner) isBlank(item *plan.Item) bool {
	return item.Evidence == p.piece.Evidence && item.Lane == plan.Own
}

// addLearnedDependencies adds those that make no circle with the caller's own.
func (p *planner) addLearnedDependencies(learned []dependency) {
	if len(learned) == 0 {
		return
	}
	together := make(plan.Graph, len(p.Plan.Items))
	for i := range together {
		together[i] = append(together[i], p.Plan.Items[i].After...)
	}
	for _, link := range learned {
		together[link.item] = append(together[link.item], link.after)
	}
	tangled := together.OnCycle()
	for _, link := range learned {
		if !tangled[link.item] || !tangled[link.after] {
			item := &p.Plan.Items[link.item]
			item.After = append(item.After, link.after)
		}
	}
}

// finishedInBatch holds the names of the items that have ended in the batch under way.
func (p *planner) finishedInBatch() map[string]bool {
	finished := map[string]bool{}
	if p.args.Batch == "" {
		return finished
	}
	for _, lane := range p.Plan.Lanes {
		for i := range lane.History.Runs {
			if run := &lane.History.Runs[i]; run.Batch == p.args.Batch && run.Item != "" {
				finished[run.Item] = true
			}
		}
	}
	return finished
}
