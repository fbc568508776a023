package forecast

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
		band := lengthBand{Log(run.seconds), scale, float64(run.weight * (1 - novel)), run.ok}
		bands, centre = append(bands, band), centre+float64(run.weight*band.centre)
	}
	return append(bands,
		lengthBand{centre, hypot(p.novelScale, float64(p.spread/2)), novel, true},
		lengthBand{centre, outlastScale, outlastChance, true})
}

// survivors gives, for each of some equally likely cases, what a run that has lasted this long has left.
// Each moves smoothly as time passes.
func survivors(bands []lengthBand, elapsed float64, cases int) []attempt {
	// edge keeps one case from landing in the far tail of a band that it barely touches.
	const edge = 0.002
	lasted := Log(max(elapsed, 0.001))
	surviving := make([]float64, len(bands))
	var total float64
	for i, band := range bands {
		surviving[i] = 1 / (1 + Exp((lasted-band.centre)/band.scale))
		total += float64(band.weight * surviving[i])
	}
	left := make([]attempt, cases)
	at, passed := 0, 0.0
	for i := range left {
		target := float64(middle(i, cases) * total)
		for ; at < len(bands)-1 && passed+float64(bands[at].weight*surviving[at]) < target; at++ {
			passed += float64(bands[at].weight * surviving[at])
		}
		band := bands[at]
		within := min(max((target-passed)/(band.weight*surviving[at]), edge), 1-edge)
		beyond := float64(surviving[at] * (1 - within))
		length := Exp(band.centre + float64(band.scale*Log((1-beyond)/beyond)))
		left[i] = attempt{max(length-elapsed, 0), band.ok}
	}
	return left
}

// resume gives this path's case of the nth run in progress.
func (f *future) resume(left []attempt, nth int) attempt {
	key := f.salt + keyRunning + uint64(nth)
	run := left[stratum(f.path, key)*len(left)/paths]
	if f.rate != nil {
		run.ok = uniform(scramble(key<<pathBits|uint64(f.path))) < *f.rate
	}
	return run
}
