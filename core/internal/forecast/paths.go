package forecast

import (
	"slices"

	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/core/internal/sim"
)

// details says what to keep of each path beside its outcome.
type details struct{ chain, spans bool }

// paths is a plan that has been played.
type paths struct {
	plan     *plan.Plan
	outcomes []sim.Outcome
	// finishes are sorted.
	finishes Finishes
	// critical holds the seconds for which each item held up the finish, over all paths.
	critical []float64
	// starts and ends hold those of each awaited item, on the paths on which it ran.
	starts, ends [][]float64
}

func play(fitted *fitted, keep details) *paths {
	simulator := sim.New(fitted.Plan, fitted.runs)
	count := simulator.Paths()
	p := &paths{plan: fitted.Plan, outcomes: make([]sim.Outcome, count), finishes: make(Finishes, count)}
	if keep.chain {
		p.critical = make([]float64, len(fitted.Items))
	}
	if keep.spans {
		p.starts = table(len(fitted.Items), count)
		p.ends = table(len(fitted.Items), count)
	}
	for path := range count {
		fitted.checkpoint()
		p.outcomes[path] = simulator.Play(path)
		p.finishes[path] = p.outcomes[path].Finish
		if keep.chain {
			simulator.AddCriticalPath(p.critical)
		}
		for i := range p.starts {
			if start, end, ran := simulator.Span(i); ran {
				p.starts[i] = append(p.starts[i], start)
				p.ends[i] = append(p.ends[i], end)
			}
		}
	}
	slices.Sort(p.finishes)
	return p
}

// table makes empty rows with room for some columns.
func table(rows, columns int) [][]float64 {
	space := make([]float64, rows*columns)
	table := make([][]float64, rows)
	for row := range table {
		table[row] = space[row*columns:][:0:columns]
	}
	return table
}

// finishesFrom gives the finishes as seconds after some time.
func (p *paths) finishesFrom(from float64) Finishes {
	finishes := make(Finishes, len(p.finishes))
	for i, finish := range p.finishes {
		finishes[i] = finish - from
	}
	// An allowance leaves hours in which nothing can finish, and smoothing would put a time there.
	wasHeld := func(o sim.Outcome) bool { return o.Held != [plan.Limits]float64{} }
	if !slices.ContainsFunc(p.outcomes, wasHeld) {
		finishes.smooth()
	}
	return finishes
}

// around averages the tenth of the outcomes that lies around a quantile.
func (p *paths) around(share float64) sim.Outcome {
	return p.mean(p.finishes.Quantile(share-0.05), p.finishes.Quantile(share+0.05))
}

// mean averages the times and failures of the outcomes that finish within a range.
func (p *paths) mean(from, to float64) (mean sim.Outcome) {
	within := func(o *sim.Outcome) bool { return from <= o.Finish && o.Finish <= to }
	var count float64
	for i := range p.outcomes {
		if within(&p.outcomes[i]) {
			count++
		}
	}
	for i := range p.outcomes {
		o := &p.outcomes[i]
		if !within(o) {
			continue
		}
		mean.Finish += o.Finish / count
		mean.Failures += o.Failures / count
		mean.FailureDelay += o.FailureDelay / count
		mean.Idle += o.Idle / count
		mean.OverdueDelay += o.OverdueDelay / count
		for limit, held := range o.Held {
			mean.Held[limit] += held / count
		}
	}
	return mean
}

// giveUp is the share of the paths on which an item reached its failure limit.
func (p *paths) giveUp() float64 {
	count := 0
	for i := range p.outcomes {
		if p.outcomes[i].GaveUp {
			count++
		}
	}
	return float64(count) / float64(len(p.outcomes))
}

// resumes is the median end of the first stop at a usage window, or zero if most paths have none.
func (p *paths) resumes() float64 {
	var ends []float64
	for i := range p.outcomes {
		if end := p.outcomes[i].Resumes; end > 0 {
			ends = append(ends, end)
		}
	}
	if 2*len(ends) < len(p.outcomes) {
		return 0
	}
	// No window resets between two of them, so the median is not interpolated.
	slices.Sort(ends)
	return ends[len(ends)/2]
}

// atOnce is the most runs that go at one time, on the median path.
func (p *paths) atOnce() int {
	counts := make([]int, len(p.outcomes))
	for i := range p.outcomes {
		counts[i] = p.outcomes[i].AtOnce
	}
	slices.Sort(counts)
	return counts[len(counts)/2]
}
