package model

import (
	"cmp"
	"math"
	"slices"

	"github.com/eta/eta/core/internal/portable"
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
	// rate, unless nil, replaces the outcomes of the past.
	rate    *float64
	seen    bool
	guesses int
}

// Seen reports whether the item has a run, in this lane or another.
func (p *Prediction) Seen() bool { return p.seen }

// Guesses counts the earlier guesses that correct this one.
func (p *Prediction) Guesses() int { return p.guesses }

func (p *Prediction) hasPeers() bool { return p.pools[peerPool] != nil && len(p.pools[peerPool].past) > 0 }

// Quantile is the length that a share of such runs stay within, noise aside. It sorts, so it is not cheap.
func (p *Prediction) Quantile(share float64) float64 {
	originals := p.originals()
	for _, run := range originals {
		share -= run.chance
		if share <= 0 {
			return run.Seconds
		}
	}
	return originals[len(originals)-1].Seconds
}

// original is a past run, at the length that a copy would have, with its chance of being copied.
type original struct {
	observation
	chance float64
	kind   int
}

// originals lists them shortest first.
func (p *Prediction) originals() []original {
	mix := p.withoutPeers
	if p.hasPeers() {
		mix = p.withPeers
	}
	var all []original
	for kind, from := range p.pools {
		if from == nil || mix.weights[kind][windows-1] == 0 {
			continue
		}
		factor := p.scale
		if kind == adjustedPool {
			factor *= p.effect
		}
		logFactor := portable.Log(factor)
		past := newest(from.past, memory)
		for i, run := range past {
			run.Seconds *= factor
			run.log += logFactor
			all = append(all, original{run, mix.chance(kind, len(past)-1-i, len(past)), kind})
		}
	}
	slices.SortStableFunc(all, func(a, b original) int { return cmp.Compare(a.log, b.log) })
	return all
}

// band is a log-logistic part of a distribution of lengths.
type band struct {
	centre, scale, weight float64
	ok                    bool
}

// bands gives the distribution in a form that can be cut off at a time already run.
func (p *Prediction) bands() []band {
	originals := p.originals()
	bands := make([]band, 0, len(originals)+2*poolKinds)
	var chances, centres [poolKinds]float64
	for _, run := range originals {
		from := p.pools[run.kind]
		weight := float64(run.chance * (1 - from.novelChance()))
		bands = append(bands, band{run.log, hypot(from.jitter, from.shift), weight, run.OK})
		chances[run.kind] += run.chance
		centres[run.kind] += float64(run.chance * run.log)
	}
	for kind, chance := range chances {
		if chance == 0 {
			continue
		}
		from := p.pools[kind]
		centre := centres[kind] / chance
		novel := band{
			centre: centre + float64(from.novel*novelSkew),
			scale:  hypot(from.novel, from.spread/2),
			weight: chance * from.novelChance(),
			ok:     true,
		}
		bands = append(bands, novel, band{centre, outlastScale, chance * outlastChance, true})
	}
	return bands
}

func (p *pool) novelChance() float64 { return min(concentration/(p.known+1), 1) }

func hypot(a, b float64) float64 { return math.Sqrt(float64(a*a) + float64(b*b)) }

// Remaining gives equally likely cases of what a run that has lasted so long has left. Each moves smoothly
// as time passes.
func (p *Prediction) Remaining(elapsed float64, cases int) []Attempt {
	// edge keeps one case from landing in the far tail of a band that it barely touches.
	const edge = 0.002
	bands := p.model.bandsOf(p)
	lasted := portable.Log(max(elapsed, 0.001))
	surviving := make([]float64, len(bands))
	var total float64
	for i, band := range bands {
		surviving[i] = 1 / (1 + portable.Exp((lasted-band.centre)/band.scale))
		total += float64(band.weight * surviving[i])
	}
	left := make([]Attempt, cases)
	var at int
	var passed float64
	for i := range left {
		target := float64(portable.Middle(i, cases) * total)
		for at < len(bands)-1 && passed+float64(bands[at].weight*surviving[at]) < target {
			passed += float64(bands[at].weight * surviving[at])
			at++
		}
		band := bands[at]
		within := min(max((target-passed)/(band.weight*surviving[at]), edge), 1-edge)
		beyond := float64(surviving[at] * (1 - within))
		length := portable.Exp(band.centre + float64(band.scale*portable.Log((1-beyond)/beyond)))
		left[i] = Attempt{Seconds: max(length-elapsed, 0), OK: band.ok}
	}
	return left
}

// bandsOf keeps only the latest bands: runs in progress often share a prediction, but may have thousands.
func (m *Model) bandsOf(p *Prediction) []band {
	if m.banded != p {
		m.banded = p
		m.bands = p.bands()
	}
	return m.bands
}
