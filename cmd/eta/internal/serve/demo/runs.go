package demo

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/eta/eta/hostabi"
)

const (
	sessionLane, exploreLane, reviewLane = "shop/session", "shop/subagent/explore", "shop/subagent/review"
	ciLane, deployLane, renderLane       = "ci", "deploy", "render"
)

// lane describes an invented history.
type lane struct {
	name           string
	runs           int
	typical, every time.Duration
	spread         float64 // of the logarithm of a run's length
	failures       float64
	// slowRuns is how many of the oldest runs took twice as long.
	slowRuns int
}

func inventRuns(now time.Time) (runs hostabi.Runs) {
	random := rand.New(rand.NewPCG(3, 82))
	for _, l := range []lane{
		{name: ciLane, runs: 360, typical: 7 * time.Minute, every: 50 * time.Minute, spread: 0.3, failures: 0.16},
		{name: deployLane, runs: 200, typical: 3 * time.Minute, every: 2 * time.Hour, spread: 0.15, failures: 0.02},
		{name: renderLane, runs: 280, typical: 11 * time.Minute, every: 70 * time.Minute, spread: 0.18, slowRuns: 268},
		{name: "writer", runs: 240, typical: 6 * time.Minute, every: 80 * time.Minute, spread: 0.4, failures: 0.04},
		{name: "db-migration", runs: 4, typical: 38 * time.Minute, every: 60 * time.Hour, spread: 0.35},
		{name: sessionLane, runs: 220, typical: 9 * time.Minute, every: 90 * time.Minute, spread: 0.5},
		{name: exploreLane, runs: 300, typical: 80 * time.Second, every: time.Hour, spread: 0.4, failures: 0.01},
		{name: reviewLane, runs: 200, typical: 3 * time.Minute, every: 100 * time.Minute, spread: 0.35, failures: 0.02},
	} {
		runs = append(runs, l.invent(random, now)...)
	}
	return runs
}

func (l lane) invent(random *rand.Rand, now time.Time) hostabi.Runs {
	runs := make(hostabi.Runs, l.runs)
	for i := range runs {
		seconds, failed := l.typical.Seconds()*math.Exp(l.spread*random.NormFloat64()), random.Float64() < l.failures
		if i < l.slowRuns {
			seconds *= 2
		}
		if failed { // a failure tends to come part of the way through
			seconds *= 0.3 + 0.7*random.Float64()
		}
		endedAgo := l.every.Seconds() * (float64(l.runs-i) - 0.7*random.Float64())
		runs[i] = hostabi.Run{
			Lane: l.name, StartedAt: hostabi.Instant(now.Unix() - int64(endedAgo+seconds)),
			DurationSeconds: math.Round(seconds), Success: !failed, Source: "demo",
		}
	}
	return runs
}
