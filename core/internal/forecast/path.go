package forecast

import "slices"

// All measured. A term "over known" is divided by the number of runs, so it matters only when they are few.
const (
	// Every run differs from its model by noise of this scale, as a share of the spread.
	jitterShare, jitterOverKnown = 0.075, 0.25
	// A run is sometimes unlike any so far. Its noise then has this much wider scale, at most maxNovelScale.
	novelChance, novelOverKnown           = 0.007, 1.1
	novelScale, novelShare, maxNovelScale = 0.3, 0.6, 1.0
	// A whole future is faster or slower than the past. Steady lanes shift too, hence the root.
	shiftShare, shiftOverKnown, shiftPower = 0.11, 0.22, 0.6
	// A run sometimes ignores its model's outcome and succeeds at freshRate, so that a streak can end
	// and a lane that never failed still can.
	freshChance, freshOverKnown, freshRate = 0.06, 1.0, 0.78
	// Where nothing has succeeded yet, a success takes this many times as long as the failures did.
	successOverFailure = 4
	// A simulated run lessens the terms over known as this share of a real run would.
	drawWorth = 0.2
)

const noiseSteps = 64

// noise holds the scales of a pace's randomness, and tables that keep exp out of the inner loop.
type noise struct {
	jitterScale, novelScale, shiftScale float64
	jitter, novel                       [noiseSteps]float64
}

func newNoise(spread, known float64) noise {
	n := noise{
		jitterScale: spread * (jitterShare + jitterOverKnown/known),
		novelScale:  min(novelScale+float64(novelShare*spread), maxNovelScale),
		shiftScale:  Exp(float64(shiftPower*Log(spread))) * (shiftShare + shiftOverKnown/known),
	}
	for i := range noiseSteps {
		n.jitter[i] = logLogistic(n.jitterScale, middle(i, noiseSteps))
		n.novel[i] = logLogistic(n.novelScale, middle(i, noiseSteps))
	}
	return n
}

// future draws the runs of one path. Each joins the past for the draws after it, which is what makes
// slow runs and failures come in streaks.
type future struct {
	*pace
	// salt keeps apart the lanes of one simulation.
	salt      uint64
	succeeded bool
	places    *[paths]place

	path  int
	runs  []attempt
	drawn uint64
	shift float64
}

func (p *pace) newFuture(salt uint64) *future {
	succeeded := slices.ContainsFunc(p.past, func(run attempt) bool { return run.ok })
	return &future{pace: p, salt: salt << 44, succeeded: succeeded, places: p.mix.places(), runs: slices.Clone(p.past)}
}

// begin starts a path.
func (f *future) begin(path int) {
	f.path, f.runs, f.drawn = path, f.runs[:len(f.past)], 0
	f.shift = logLogistic(f.shiftScale, middle(stratum(path, f.salt+keyShift), paths))
}

func (f *future) next() attempt {
	key := f.salt + f.drawn
	bits := scramble(key<<pathBits | uint64(f.path))
	run := f.runs[len(f.runs)-1-f.places[stratum(f.path, key)].lag(len(f.runs))]
	doubt := 1 / (f.known + 1 + float64(drawWorth*float64(f.drawn)))

	if step := bits >> 48 % noiseSteps; uniform(bits) < novelChance+float64(novelOverKnown*doubt) {
		run.seconds *= f.novel[step]
	} else {
		run.seconds *= f.jitter[step]
	}
	switch luck := uniform(bits >> 32); {
	case f.rate != nil:
		run.ok = luck < *f.rate
	case uniform(bits>>16) < freshChance+float64(freshOverKnown*doubt):
		if luck < freshRate && !run.ok && !f.succeeded {
			run.seconds *= successOverFailure
		}
		run.ok = luck < freshRate
	}
	f.runs, f.drawn = append(f.runs, run), f.drawn+1
	return attempt{float64(run.seconds * f.shift), run.ok}
}
