package model

import (
	"cmp"
	"math"
	"slices"

	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/portable"
	"github.com/eta/eta/hostabi"
)

const (
	// memory is how many runs a pool draws from.
	memory = history.Memory
	// instantFailure stands in for a failure that took no time, so that it has a logarithm. Chosen.
	instantFailure = 1.0
	// shortestLength is the least that any length counts as, which keeps the ratio of two lengths finite. Chosen.
	shortestLength = 1e-6
	// minSpread keeps identical runs from claiming a perfect clock. Chosen.
	minSpread = 0.002
)

// observation is a past run.
type observation struct {
	Result
	log float64
	end hostabi.Instant
	// run is nil for a length that was given and not observed.
	run *hostabi.Run
}

func assumed(seconds float64) observation {
	seconds = max(seconds, shortestLength)
	return observation{Result: Result{Seconds: seconds, OK: true}, log: portable.Log(seconds)}
}

// less is the observation with an effect on its log length taken out.
func (o observation) less(effect float64) observation {
	o.log -= effect
	o.Seconds = portable.Exp(o.log)
	return o
}

// observe lists runs in the order in which they ended, or none when no run shows a length. Where runs
// overlap, the latest to have both started and ended are the quick ones, so going by start would flatter
// the lane.
func observe(runs []hostabi.Run) []observation {
	if !slices.ContainsFunc(runs, func(run hostabi.Run) bool { return run.DurationSeconds > 0 }) {
		return nil
	}
	past := make([]observation, 0, len(runs))
	for i := range runs {
		run := &runs[i]
		if run.DurationSeconds == 0 && run.Success {
			continue
		}
		seen := assumed(cmp.Or(run.DurationSeconds, instantFailure))
		seen.OK = run.Success
		seen.end = run.StartedAt + hostabi.Instant(run.DurationSeconds)
		seen.run = run
		past = append(past, seen)
	}
	slices.SortStableFunc(past, func(a, b observation) int { return cmp.Compare(a.end, b.end) })
	return past
}

// pool is a donor pool, as in hot-deck resampling: a series of past runs that a coming run may be a copy of.
type pool struct {
	// id indexes a sampler's pools.
	id int
	// past is oldest first.
	past []observation
	*noise
}

// before is what the pool held when a run started. A hundredth of the run's length allows for clocks
// that round.
func (p *pool) before(run observation) []observation {
	started := run.end - hostabi.Instant(float64(0.99*run.run.DurationSeconds))
	count, _ := slices.BinarySearchFunc(p.past, started, func(earlier observation, at hostabi.Instant) int {
		if earlier.end <= at && earlier.end < run.end {
			return -1
		}
		return 1
	})
	return p.past[:count]
}

// spreadMeter measures a spread: the mean absolute difference between successive log lengths, with
// exponentially decaying weights. Unlike a standard deviation, it is not inflated by a slow drift.
type spreadMeter struct {
	sum, weight float64
	steps       int
}

func (s *spreadMeter) add(step float64) {
	s.sum = float64(s.sum*(1-stepDecay)) + math.Abs(step)
	s.weight = float64(s.weight*(1-stepDecay)) + 1
	s.steps++
}

// spread is a weighted geometric mean of the prior and what was seen, which follows a steady lane sooner than an
// arithmetic one would.
func (s *spreadMeter) spread(prior float64) float64 {
	if s.weight == 0 {
		return prior
	}
	fade := priorFade / (priorFade + float64(s.steps+1))
	priorLeft := float64(fade * fade)
	// Two or three runs can be alike by chance.
	seen := s.sum/s.weight + float64(prior*chanceLikeness*priorLeft)
	credibility := s.weight / (s.weight + float64(priorSteps*priorLeft))
	factor := portable.Exp(float64(credibility * portable.Log(seen/prior)))
	return max(float64(prior*factor), minSpread)
}

func spreadOf(past []observation, prior float64) float64 {
	var meter spreadMeter
	for i := 1; i < len(past); i++ {
		meter.add(past[i].log - past[i-1].log)
	}
	return meter.spread(prior)
}

func meanLog(past []observation) float64 {
	var sum float64
	for _, run := range past {
		sum += run.log
	}
	return sum / float64(len(past))
}

// meanDeviation is the mean distance of runs from their mean, in log length.
func meanDeviation(past []observation) float64 {
	centre := meanLog(past)
	var sum float64
	for _, run := range past {
		sum += math.Abs(run.log - centre)
	}
	return sum / float64(len(past))
}
