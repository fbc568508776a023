package model

import "github.com/eta/eta/core/internal/portable"

// Keys for what is drawn once on a path. The keys below them count attempts.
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
	urns      []urn
}

// urn is a pool with the runs that one path has added.
type urn struct {
	balls []ball
	epoch int
}

type ball struct {
	seconds float64
	// novelty is the factor by which the run differs from the real one that it descends from. A novel run
	// replaces that factor: were they multiplied, a long batch from a short past would grow without bound.
	novelty float32
	ok      bool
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
	past := newest(from.past, memory)
	if u.epoch == 0 {
		u.balls = make([]ball, len(past), len(past)+1)
		for i, run := range past {
			u.balls[i] = ball{seconds: run.Seconds, novelty: 1, ok: run.OK}
		}
	}
	u.balls = u.balls[:len(past)]
	u.epoch = epoch
}

// Draw gives the path's next run.
func (s *Sampler) Draw(p *Prediction) Attempt {
	key := s.salt + s.drawn
	random := portable.Scramble(key<<portable.PathBits | uint64(s.path))
	mix := p.withoutPeers
	if p.pools[peerPool] != nil && len(s.urn(p.pools[peerPool]).balls) > 0 {
		mix = p.withPeers
	}
	picked := mix.picks[portable.Stratum(s.path, key)]
	from := p.pools[picked.kind]
	balls := s.urn(from).balls
	run := balls[picked.index(len(balls))]
	if picked.kind == adjustedPool {
		run.seconds *= p.effect
	}

	doubt := 1 / (from.known + 1 + float64(s.drawn))
	step := random >> 48 % noiseSteps
	jitter := from.jitters[step]
	if portable.Uniform(random) < float64(concentration*doubt)+float64(picked.novel) {
		run.seconds *= from.novelties[step] / float64(run.novelty)
		run.novelty = float32(from.novelties[step])
		jitter = 1
	}
	s.settleOutcome(p, &run, random, doubt)
	s.add(p, run)
	s.drawn++
	return Attempt{Seconds: float64(run.seconds * jitter * from.shifts[s.shiftStep] * p.scale), OK: run.ok}
}

func (s *Sampler) settleOutcome(p *Prediction, run *ball, random uint64, doubt float64) {
	luck := portable.Uniform(random >> 32)
	switch {
	case p.rate != nil:
		run.ok = luck < *p.rate
	case portable.Uniform(random>>16) < freshChance+float64(freshOverRuns*doubt):
		succeeds := luck < s.model.freshRate
		if succeeds && !run.ok && s.model.successes == 0 {
			run.seconds *= successOverFailure
		}
		run.ok = succeeds
	}
}

func (s *Sampler) add(p *Prediction, run ball) {
	for kind, to := range p.pools {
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
func (s *Sampler) Resume(p *Prediction, remaining []Attempt, nth int) Attempt {
	key := s.salt + keyRunning + uint64(nth)
	run := remaining[portable.Stratum(s.path, key)*len(remaining)/portable.Paths]
	if p.rate != nil {
		run.OK = portable.Uniform(portable.Scramble(key<<portable.PathBits|uint64(s.path))) < *p.rate
	}
	return run
}
