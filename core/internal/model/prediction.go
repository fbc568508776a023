package model

import (
	"cmp"
	"slices"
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

// Record is that of the runs that the prediction was fitted to.
func (p *Prediction) Record() Record { return p.mixture().record }

func (p *Prediction) mixture() *mixture {
	if p.hasPeers() {
		return p.withPeers
	}
	return p.withoutPeers
}

// Quantile is the length that a share of such runs stay within, noise aside. It sorts, so it is not cheap.
func (p *Prediction) Quantile(share float64) float64 {
	originals := p.originals()
	at := 0
	for at < len(originals)-1 && share > originals[at].chance {
		share -= originals[at].chance
		at++
	}
	return originals[at].seconds
}

// original is a past run, at the length that a copy would have, with its chance of being copied.
type original struct {
	seconds, chance float64
	kind            uint8
	ok              bool
}

// sortedOriginals is kept only for the latest prediction: runs in progress often share one, but may have
// thousands.
type sortedOriginals struct {
	of        *Prediction
	originals []original
	bands     []band
}

// originals lists them shortest first.
func (p *Prediction) originals() []original {
	sorted := &p.model.sorted
	if sorted.of == p {
		return sorted.originals
	}
	mix := p.mixture()
	all := sorted.originals[:0]
	for kind, from := range p.pools {
		if from == nil || mix.weights[kind][windows-1] == 0 {
			continue
		}
		factor := p.scale
		if kind == adjustedPool {
			factor *= p.effect
		}
		past := newest(from.past, memory)
		for i, run := range past {
			all = append(all, original{run.Seconds * factor, mix.chance(kind, len(past)-1-i, len(past)), uint8(kind), run.OK})
		}
	}
	slices.SortFunc(all, func(a, b original) int { return cmp.Compare(a.seconds, b.seconds) })
	*sorted = sortedOriginals{of: p, originals: all}
	return all
}
