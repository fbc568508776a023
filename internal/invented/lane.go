// Package invented makes lanes of runs whose true distribution is known, for scoring forecasts.
package invented

import (
	"math"
	"math/rand/v2"

	"github.com/eta/eta/hostabi"
)

// firstStart is 2025-01-01 00:00 UTC.
const firstStart = 1735689600

// Lane makes runs one after another. A copy goes on from the same hidden state, so the runs of many
// copies are the lane's true paths.
type Lane struct {
	name   string
	recipe *Recipe
	// logMedian, drift and regime add up to the log of the next run's median length. The drift is an AR(1)
	// process, and the regime jumps now and then.
	logMedian, drift, regime float64
	spread                   float64
	nextItem                 int
	clock                    hostabi.Instant
}

// NewLane starts a lane whose usual run takes between 2 and 20 minutes.
func (r *Recipe) NewLane(name string, random *rand.Rand) Lane {
	return Lane{
		name:      name,
		recipe:    r,
		logMedian: math.Log(120) + math.Log(10)*random.Float64(),
		drift:     r.driftSpread * random.NormFloat64(),
		regime:    r.regimeSpread * random.NormFloat64(),
		spread:    r.leastSpread + (r.mostSpread-r.leastSpread)*random.Float64(),
		nextItem:  random.IntN(max(len(r.items), 1)),
		clock:     firstStart,
	}
}

// Runs makes the lane's next runs.
func (l *Lane) Runs(count int, random *rand.Rand) hostabi.Runs {
	runs := make(hostabi.Runs, count)
	for i := range runs {
		runs[i] = l.Next(random)
	}
	return runs
}

// Next makes one run. Its name and tags do not depend on random, so every path has the same ones.
func (l *Lane) Next(random *rand.Rand) hostabi.Run {
	run := hostabi.Run{Lane: l.name, StartedAt: l.clock, Success: random.Float64() >= l.recipe.failureChance}
	logLength := l.logMedian + l.drift + l.regime + l.spread*random.NormFloat64()
	if random.Float64() < l.recipe.stragglerChance {
		logLength += math.Log(2) + random.ExpFloat64()/stragglerTailIndex
	}
	if items := l.recipe.items; len(items) > 0 {
		item := items[l.nextItem]
		l.nextItem = (l.nextItem + 1) % len(items)
		run.Item = item.name
		run.Tags = item.tags
		logLength += item.logFactor
	}
	run.DurationSeconds = math.Exp(logLength)
	if !run.Success {
		run.DurationSeconds *= failureLengthShare
	}
	l.clock += hostabi.Instant(run.DurationSeconds)
	l.moveMedian(random)
	return run
}

func (l *Lane) moveMedian(random *rand.Rand) {
	if spread := l.recipe.driftSpread; spread > 0 {
		step := spread * math.Sqrt(1-driftCorrelation*driftCorrelation)
		l.drift = driftCorrelation*l.drift + step*random.NormFloat64()
	}
	if spread := l.recipe.regimeSpread; spread > 0 && random.Float64() < regimeChangeChance {
		l.regime = spread * random.NormFloat64()
	}
}
