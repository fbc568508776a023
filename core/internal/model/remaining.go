package model

import (
	"math"

	"github.com/eta/eta/core/internal/portable"
)

// component is one log-logistic part of a mixture of lengths. Its centre and scale are in log length.
type component struct {
	centre, scale, weight float64
	ok                    bool
}

// components gives the distribution in a form whose survival function is known, so that it can be
// conditioned on a time already run.
func (p *Prediction) components() []component {
	runs := p.sortedRuns()
	sorted := &p.model.sorted
	if sorted.components != nil {
		return sorted.components
	}
	components := make([]component, 0, len(runs)+2*poolKinds)
	var chances, centres [poolKinds]float64
	for _, run := range runs {
		from := p.pools[run.kind]
		centre := portable.Log(run.seconds)
		weight := float64(run.chance * (1 - from.novelChance()))
		components = append(components, component{centre, hypot(from.jitter, from.shift), weight, run.ok})
		chances[run.kind] += run.chance
		centres[run.kind] += float64(run.chance * centre)
	}
	for kind, chance := range chances {
		if chance == 0 {
			continue
		}
		from := p.pools[kind]
		centre := centres[kind] / chance
		novel := component{centre, hypot(from.novel, from.spread/2), chance * from.novelChance(), true}
		outlasting := component{centre, outlastScale, chance * outlastChance, true}
		components = append(components, novel, outlasting)
	}
	sorted.components = p.model.withPrior(components)
	return sorted.components
}

// withPrior adds the prior's component. Its tail takes over where a run has outlasted most of the lane's.
func (m *Model) withPrior(components []component) []component {
	prior := m.history.Prior
	if prior.Runs == 0 {
		return components
	}
	expected := component{portable.Log(prior.Median), prior.Scale, 1, true}
	if m.count == 0 {
		return []component{expected}
	}
	expected.weight = prior.Runs / float64(m.count)
	return append(components, expected)
}

func (p *pool) novelChance() float64 { return concentration / (p.sampleSize + 1) }

func hypot(a, b float64) float64 { return math.Sqrt(float64(a*a) + float64(b*b)) }

// Remaining gives equally likely cases of the residual life of a run that has lasted so long. They are a
// stratified sample by inverse transform, so each moves smoothly as time passes.
func (p *Prediction) Remaining(elapsed float64, cases int) []Result {
	// edge keeps one case from landing in the far tail of a component that it barely touches. Chosen.
	const edge = 0.002
	components := p.components()
	logElapsed := portable.Log(max(elapsed, 0.001))
	surviving := make([]float64, len(components))
	var total float64
	for i, part := range components {
		surviving[i] = 1 / (1 + portable.Exp((logElapsed-part.centre)/part.scale))
		total += float64(part.weight * surviving[i])
	}
	left := make([]Result, cases)
	var at int
	var cumulative float64
	for i := range left {
		target := float64(portable.Middle(i, cases) * total)
		for at < len(components)-1 && cumulative+float64(components[at].weight*surviving[at]) < target {
			cumulative += float64(components[at].weight * surviving[at])
			at++
		}
		part := components[at]
		within := min(max((target-cumulative)/(part.weight*surviving[at]), edge), 1-edge)
		beyond := float64(surviving[at] * (1 - within))
		length := portable.Exp(part.centre + float64(part.scale*portable.Log((1-beyond)/beyond)))
		left[i] = Result{Seconds: max(length-elapsed, 0), OK: part.ok}
	}
	return left
}
