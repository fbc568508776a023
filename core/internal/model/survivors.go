package model

import (
	"math"

	"github.com/eta/eta/core/internal/portable"
)

// A run can outlast everything seen, however steady the lane. This much of the chance goes to a wide
// distribution of this scale, which decides the forecast once the rest is ruled out. Measured.
const outlastChance, outlastScale = 0.01, 0.47

// lengthBand is a log-logistic band of possible lengths.
type lengthBand struct {
	centre, scale, weight float64
	ok                    bool
}

// bands gives the next run's distribution in a form that can be cut off at a time already run.
func (p *pace) bands() []lengthBand {
	novel := novelChance + novelOverKnown/(p.known+1)
	scale := hypot(p.jitterScale, p.shiftScale)
	var bands []lengthBand
	var centre float64
	for _, run := range p.byLength() {
		band := lengthBand{portable.Log(run.Seconds), scale, float64(run.weight * (1 - novel)), run.OK}
		bands, centre = append(bands, band), centre+float64(run.weight*band.centre)
	}
	return append(bands,
		lengthBand{centre, hypot(p.novelScale, float64(p.spread/2)), novel, true},
		lengthBand{centre, outlastScale, outlastChance, true})
}

// survivors gives, for each of some equally likely cases, what a run that has lasted this long has left.
// Each moves smoothly as time passes.
func survivors(bands []lengthBand, elapsed float64, cases int) []Attempt {
	// edge keeps one case from landing in the far tail of a band that it barely touches.
	const edge = 0.002
	lasted := portable.Log(max(elapsed, 0.001))
	surviving := make([]float64, len(bands))
	var total float64
	for i, band := range bands {
		surviving[i] = 1 / (1 + portable.Exp((lasted-band.centre)/band.scale))
		total += float64(band.weight * surviving[i])
	}
	left := make([]Attempt, cases)
	at, passed := 0, 0.0
	for i := range left {
		target := float64(portable.Middle(i, cases) * total)
		for ; at < len(bands)-1 && passed+float64(bands[at].weight*surviving[at]) < target; at++ {
			passed += float64(bands[at].weight * surviving[at])
		}
		band := bands[at]
		within := min(max((target-passed)/(band.weight*surviving[at]), edge), 1-edge)
		beyond := float64(surviving[at] * (1 - within))
		length := portable.Exp(band.centre + float64(band.scale*portable.Log((1-beyond)/beyond)))
		left[i] = Attempt{max(length-elapsed, 0), band.ok}
	}
	return left
}

func hypot(a, b float64) float64 { return math.Sqrt(float64(a*a) + float64(b*b)) }
