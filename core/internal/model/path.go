package model

import (
	"slices"

	"github.com/eta/eta/core/internal/portable"
)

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
		shiftScale:  portable.Exp(float64(shiftPower*portable.Log(spread))) * (shiftShare + shiftOverKnown/known),
	}
	for i := range noiseSteps {
		n.jitter[i] = portable.LogLogistic(n.jitterScale, portable.Middle(i, noiseSteps))
		n.novel[i] = portable.LogLogistic(n.novelScale, portable.Middle(i, noiseSteps))
	}
	return n
}

// Keys for what is drawn once on a path. The keys below them count attempts.
const (
	keyShift = 1<<40 + iota
	keyRunning
)

// Sampler draws the runs of one lane, a path at a time. Each joins the past for the draws after it,
// which is what makes slow runs and failures come in streaks.
type Sampler struct {
	// salt keeps apart the lanes of one simulation.
	salt    uint64
	path    int
	drawn   uint64
	last    *future
	futures map[*pace]*future
}

// future is one pace on one path.
type future struct {
	*pace
	succeeded bool
	places    *[portable.Paths]place

	path  int
	runs  []Attempt
	shift float64
}

// NewSampler starts a sampler whose draws are independent of those of any other stream.
func (m *Model) NewSampler(stream uint64) *Sampler {
	return &Sampler{salt: stream << 44, futures: map[*pace]*future{}}
}

// Begin starts a path.
func (s *Sampler) Begin(path int) {
	s.path = path
	s.drawn = 0
	s.last = nil
}

func (s *Sampler) futureOf(p *pace) *future {
	f := s.futures[p]
	if f == nil {
		succeeded := slices.ContainsFunc(p.past, func(run Attempt) bool { return run.OK })
		f = &future{pace: p, succeeded: succeeded, places: p.mix.places(), runs: slices.Clone(p.past), path: -1}
		s.futures[p] = f
	}
	if f.path != s.path || s.drawn == 0 {
		f.path = s.path
		f.runs = f.runs[:len(f.past)]
		share := portable.Middle(portable.Stratum(s.path, s.salt+keyShift), portable.Paths)
		f.shift = portable.LogLogistic(f.shiftScale, share)
	}
	return f
}

// Draw gives the path's next run.
func (s *Sampler) Draw(p *Prediction) Attempt {
	if s.last == nil || s.last.pace != p.pace {
		s.last = s.futureOf(p.pace)
	}
	f := s.last
	key := s.salt + s.drawn
	bits := portable.Scramble(key<<portable.PathBits | uint64(s.path))
	run := f.runs[len(f.runs)-1-f.places[portable.Stratum(s.path, key)].lag(len(f.runs))]
	doubt := 1 / (f.known + 1 + float64(drawWorth*float64(s.drawn)))

	if step := bits >> 48 % noiseSteps; portable.Uniform(bits) < novelChance+float64(novelOverKnown*doubt) {
		run.Seconds *= f.novel[step]
	} else {
		run.Seconds *= f.jitter[step]
	}
	switch luck := portable.Uniform(bits >> 32); {
	case f.rate != nil:
		run.OK = luck < *f.rate
	case portable.Uniform(bits>>16) < freshChance+float64(freshOverKnown*doubt):
		if luck < freshRate && !run.OK && !f.succeeded {
			run.Seconds *= successOverFailure
		}
		run.OK = luck < freshRate
	}
	f.runs = append(f.runs, run)
	s.drawn++
	return Attempt{float64(run.Seconds * f.shift), run.OK}
}

// Resume gives this path's case of the nth run in progress.
func (s *Sampler) Resume(p *Prediction, remaining []Attempt, nth int) Attempt {
	key := s.salt + keyRunning + uint64(nth)
	run := remaining[portable.Stratum(s.path, key)*len(remaining)/portable.Paths]
	if rate := p.pace.rate; rate != nil {
		run.OK = portable.Uniform(portable.Scramble(key<<portable.PathBits|uint64(s.path))) < *rate
	}
	return run
}
