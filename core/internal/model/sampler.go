package model

import (
	"math"

	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/portable"
)

// Keys for what is drawn once on a path. The keys below them count runs.
const (
	keyShift = 1<<40 + iota
	keyRunning
)

// Sampler draws the runs of one lane, a path at a time. Each joins its pools for the draws after it, as
// in a Pólya urn. That makes slow runs and failures come in streaks, and a short past an uncertain one.
type Sampler struct {
	model *Model
	// salt keeps apart the lanes of one simulation.
	salt  uint64
	path  int
	drawn uint64
	// epoch counts the paths begun, and shiftStep says how fast this one is.
	epoch     int
	shiftStep int
	// lagCase is negative until the path first draws from a cycle.
	lagCase int
	urns    []urn
}

// urn is a pool with the runs that one path has added.
type urn struct {
	balls []ball
	epoch int
}

// ball is a run in an urn.
type ball struct {
	seconds float64
	// novelFactor is the factor by which the run differs from the real one that it descends from. A novel run
	// replaces that factor: were they multiplied, a long batch from a short past would grow without bound.
	novelFactor float32
	ok          bool
}

// NewSampler starts a sampler whose draws are independent of those of any other stream. Every prediction
// must be made before its first path begins.
func (m *Model) NewSampler(stream uint64) *Sampler {
	return &Sampler{model: m, salt: stream << 44}
}

// Begin starts a path.
func (s *Sampler) Begin(path int) {
	s.path = path
	s.drawn = 0
	s.epoch++
	s.lagCase = -1
	s.shiftStep = portable.Stratum(path, s.salt+keyShift) * noiseSteps / portable.Paths
	if missing := s.model.pools - len(s.urns); missing > 0 {
		s.urns = append(s.urns, make([]urn, missing)...)
	}
}

func (s *Sampler) urn(from *pool) *urn {
	u := &s.urns[from.id]
	if u.epoch != s.epoch {
		u.reset(from, s.epoch)
	}
	return u
}

func (u *urn) reset(from *pool, epoch int) {
	past := history.Newest(from.past, memory)
	if u.epoch == 0 {
		u.balls = make([]ball, len(past), len(past)+1)
		for i, run := range past {
			u.balls[i] = ball{seconds: run.Seconds, novelFactor: 1, ok: run.OK}
		}
	}
	u.balls = u.balls[:len(past)]
	u.epoch = epoch
}

// Draw gives the path's next run. The run to copy is picked by stratified sampling over the paths. The
// path's nth draw always uses the same random numbers (common random numbers).
func (s *Sampler) Draw(p *Prediction) Result {
	key := s.salt + s.drawn
	// Each 16 bits decide one thing.
	random := portable.Random(s.path, key)
	noveltyDraw := portable.Uniform(random)
	independenceDraw := portable.Uniform(random >> 16)
	outcomeDraw := portable.Uniform(random >> 32)
	noiseStep := random >> 48 % noiseSteps

	mix := p.withoutPeers
	if p.pools[peerPool] != nil && len(s.urn(p.pools[peerPool]).balls) > 0 {
		mix = p.withPeers
	}
	picked := mix.picks[portable.Stratum(s.path, key)]
	from := p.pools[picked.kind]
	drawnFrom := s.urn(from)
	balls := drawnFrom.balls[:s.index(picked, mix, len(drawnFrom.balls))+1]
	// Each real or drawn run makes a surprise less likely.
	priorShare := 1 / (from.sampleSize + 1 + float64(s.drawn))

	run := balls[len(balls)-1]
	switch {
	case p.rate != nil:
		run.ok = outcomeDraw < *p.rate
	case independenceDraw < independentChance+float64(independentOverRuns*priorShare):
		run = s.withOutcome(balls, outcomeDraw < s.model.longRunRate)
	}
	if picked.kind == adjustedPool {
		run.seconds *= p.effect
	}
	jitter := from.jitters[noiseStep]
	if noveltyDraw < float64(concentration*priorShare)+float64(picked.novel) {
		run = p.novel(run, from.novelties[noiseStep])
		jitter = 1
	}
	if p.hasOnlyLanePool() {
		drawnFrom.balls = append(drawnFrom.balls, run)
	} else {
		s.addToEachPool(p, run)
	}
	s.drawn++
	seconds := float64(run.seconds * jitter * from.shifts[s.shiftStep] * p.scale)
	return Result{Seconds: seconds, OK: run.ok}
}

// novel makes a run unlike its original by some factor. Named items are a set that comes round again, often
// under a time limit, so one that passes the lane's longest run goes only half as far, in log length.
func (p *Prediction) novel(run ball, factor float64) ball {
	original := run.seconds / float64(run.novelFactor)
	run.seconds = original * factor
	longest := max(p.model.longest, original)
	if p.named && run.seconds > longest {
		run.seconds = math.Sqrt(run.seconds * longest)
	}
	run.novelFactor = float32(run.seconds / original)
	return run
}

// index finds the picked run in a pool of some size. A path keeps to one lag of a cycle.
func (s *Sampler) index(picked pick, mix *mixture, runs int) int {
	if picked.size > 0 {
		window := min(int(picked.size), runs)
		lag := (int(picked.depth) * window) >> 16
		return runs - 1 - lag
	}
	if s.lagCase < 0 {
		s.lagCase = int(picked.depth) * lagCases >> 16
	}
	return runs - 1 - int(mix.lags[s.lagCase])
}

// withOutcome finds the latest run with an outcome, because failures often have a length of their own.
// When none is near, the last run gets that outcome.
func (s *Sampler) withOutcome(balls []ball, ok bool) ball {
	// Chosen.
	const near = 8
	for i := len(balls) - 1; i >= max(len(balls)-near, 0); i-- {
		if balls[i].ok == ok {
			return balls[i]
		}
	}
	run := balls[len(balls)-1]
	run.ok = ok
	if ok && s.model.successes == 0 {
		run.seconds *= successOverFailure
	}
	return run
}

func (p *Prediction) hasOnlyLanePool() bool {
	return p.pools[adjustedPool] == nil && p.pools[peerPool] == nil
}

func (s *Sampler) addToEachPool(p *Prediction, run ball) {
	for kind, to := range &p.pools {
		if to == nil {
			continue
		}
		added := run
		if kind == adjustedPool {
			added.seconds /= p.effect
		}
		u := s.urn(to)
		u.balls = append(u.balls, added)
	}
}

// Resume gives this path's case of the nth run in progress.
func (s *Sampler) Resume(p *Prediction, remaining []Result, nth int) Result {
	key := s.salt + keyRunning + uint64(nth)
	run := remaining[portable.Stratum(s.path, key)*len(remaining)/portable.Paths]
	if p.rate != nil {
		run.OK = portable.Uniform(portable.Random(s.path, key)) < *p.rate
	}
	return run
}
