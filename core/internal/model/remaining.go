package model

import (
	"math"

	"github.com/eta/eta/core/internal/portable"
)

// band is a log-logistic part of a distribution of lengths.
type band struct {
	centre, scale, weight float64
	ok                    bool
}

// bands gives the distribution in a form that can be cut off at a time already run.
func (p *Prediction) bands() []band {
	originals := p.originals()
	sorted := &p.model.sorted
	if sorted.bands != nil {
		return sorted.bands
	}
	bands := make([]band, 0, len(originals)+2*poolKinds)
	var chances, centres [poolKinds]float64
	for _, run := range originals {
		from := p.pools[run.kind]
		centre := portable.Log(run.seconds)
		weight := float64(run.chance * (1 - from.novelChance()))
		bands = append(bands, band{centre, hypot(from.jitter, from.shift), weight, run.ok})
		chances[run.kind] += run.chance
		centres[run.kind] += float64(run.chance * centre)
	}
	for kind, chance := range chances {
		if chance == 0 {
			continue
		}
		from := p.pools[kind]
		centre := centres[kind] / chance
		novel := band{centre, hypot(from.novel, from.spread/2), chance * from.novelChance(), true}
		outlasting := band{centre, outlastScale, chance * outlastChance, true}
		bands = append(bands, novel, outlasting)
	}
	sorted.bands = p.model.withPrior(bands)
	return sorted.bands
}

// withPrior adds the prior's band. Its tail takes over where a run has outlasted most of the lane's.
func (m *Model) withPrior(bands []band) []band {
	prior := m.history.Prior
	if prior.Runs == 0 {
		return bands
	}
	expected := band{portable.Log(prior.Median), prior.Scale, 1, true}
	if m.count == 0 {
		return []band{expected}
	}
	expected.weight = prior.Runs / float64(m.count)
	return append(bands, expected)
}

func (p *pool) novelChance() float64 { return concentration / (p.known + 1) }

func hypot(a, b float64) float64 { return math.Sqrt(float64(a*a) + float64(b*b)) }

// Remaining gives equally likely cases of what a run that has lasted so long has left. Each moves smoothly
// as time passes.
func (p *Prediction) Remaining(elapsed float64, cases int) []Attempt {
	// edge keeps one case from landing in the far tail of a band that it barely touches.
	const edge = 0.002
	bands := p.bands()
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
