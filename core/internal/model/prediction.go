package model

import (
	"cmp"
	"slices"

	"github.com/eta/eta/core/internal/history"
)

// Prediction is the distribution of one run: a mixture over past runs, with noise.
type Prediction struct {
	model *Model
	// pools has nil for a pool that does not apply.
	pools [poolKinds]*pool
	// withPeers applies once the pool of peers has a run, which may be one of the same path.
	withoutPeers, withPeers *mixture
	// effect multiplies a copy from the adjusted pool, and scale every copy.
	effect, scale float64
	// named says that the run is an item of a lane whose items have names.
	named bool
	// rate, unless nil, replaces the outcomes of the past.
	rate    *float64
	seen    bool
	guesses int
}

// Seen reports whether the item has a run, in this lane or another.
func (p *Prediction) Seen() bool { return p.seen }

// Guesses counts the earlier guesses that correct this one.
func (p *Prediction) Guesses() int { return p.guesses }

func (p *Prediction) hasPeers() bool {
	return p.pools[peerPool] != nil && len(p.pools[peerPool].past) > 0
}

// Exceedances are those of the runs that the prediction was fitted to.
func (p *Prediction) Exceedances() Exceedances { return p.mixture().exceedances }

func (p *Prediction) mixture() *mixture {
	if p.hasPeers() {
		return p.withPeers
	}
	return p.withoutPeers
}

// Quantile is the length that a share of such runs stay within, noise aside. It sorts, so it is not cheap.
func (p *Prediction) Quantile(share float64) float64 {
	runs := p.sortedRuns()
	at := 0
	for at < len(runs)-1 && share > runs[at].chance {
		share -= runs[at].chance
		at++
	}
	return runs[at].seconds
}

// weightedRun is a past run, at the length that a copy would have, with its chance of being copied.
type weightedRun struct {
	seconds, chance float64
	kind            uint8
	ok              bool
}

// sortedCache holds the sorted runs of the latest prediction only. Runs in progress often share one
// prediction, but they may have thousands between them.
type sortedCache struct {
	of         *Prediction
	runs       []weightedRun
	components []component
}

// sortedRuns lists the runs that may be copied, shortest first.
func (p *Prediction) sortedRuns() []weightedRun {
	sorted := &p.model.sorted
	if sorted.of == p {
		return sorted.runs
	}
	mix := p.mixture()
	all := sorted.runs[:0]
	for kind, from := range p.pools {
		if from == nil || mix.weights[kind][windows-1] == 0 {
			continue
		}
		factor := p.scale
		if kind == adjustedPool {
			factor *= p.effect
		}
		past := history.Newest(from.past, memory)
		for i, run := range past {
			lag := len(past) - 1 - i
			chance := mix.chance(kind, lag, len(past))
			all = append(all, weightedRun{seconds: run.Seconds * factor, chance: chance, kind: uint8(kind), ok: run.OK})
		}
	}
	slices.SortFunc(all, func(a, b weightedRun) int { return cmp.Compare(a.seconds, b.seconds) })
	*sorted = sortedCache{of: p, runs: all}
	return all
}
