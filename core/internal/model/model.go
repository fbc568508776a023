// Package model says how long one run will take and whether it will succeed, given a lane's past.
//
// It is a smoothed bootstrap: a coming run is a copy of a past one, with noise. Which past runs are worth
// copying is learned from how well each choice would have foretold the lane's latest runs.
package model

import (
	"slices"

	"github.com/eta/eta/core/internal/portable"
	"github.com/eta/eta/hostabi"
)

// Evidence is what is known of a run before it starts.
type Evidence struct {
	Item         string
	Tags         hostabi.Tags
	GuessSeconds float64
}

// History is what a model is fitted to.
type History struct {
	// Runs are the lane's, by start. There may be none.
	Runs []hostabi.Run
	// Others are other lanes' runs, by start, of the items asked about and of those in this lane's newest
	// 500 runs. They are read only when an item that is asked about has a name.
	Others []hostabi.Run
	// Running are this lane's runs in progress.
	Running []Running
	// FirstBatch says that the runs in progress belong to a batch with none before it.
	FirstBatch bool
	// Repeats says that the batch under way has so far repeated an earlier one, item by item.
	Repeats bool
	// Length, unless zero, is a typical length in seconds that is given or assumed. It rescales the runs,
	// and without any it stands alone.
	Length float64
	// Rough says that Length is assumed. Standing alone, it then counts as no more than one run would.
	Rough bool
	// SuccessRate, unless nil, replaces the outcomes of the past.
	SuccessRate *float64
	// Prior, unless zero, is what is expected of a run in progress before the lane says anything.
	Prior Prior
}

// Prior is a log-logistic distribution of lengths that counts as some runs.
type Prior struct{ Median, Scale, Runs float64 }

// Running is a run in progress.
type Running struct {
	Evidence
	Elapsed float64
}

// Attempt is one run as the model sees it.
type Attempt struct {
	Seconds float64
	OK      bool
}

// Model is a fitted lane. It serves one request.
type Model struct {
	history History
	// lane is nil when only a guess can give a run a length.
	lane             *pool
	count, successes int
	freshRate        float64
	// longest is the length of the longest run in the lane's pool.
	longest float64
	// scale makes the lane's typical run as long as History.Length or, with none, allows for censoring.
	scale float64

	// pools counts the pools made.
	pools    int
	logistic noiseTable

	// unnamed is the prediction for a run of which nothing is known.
	unnamed *Prediction

	// The rest is worked out when it is first needed.
	predictions  map[Evidence]*Prediction
	features     *features
	guesses      *guessRecord
	sorted       sortedOriginals
	partsOfMeans map[mixedPool]float64
}

// Fit models a lane.
func Fit(history History) *Model {
	m := &Model{history: history, scale: 1, logistic: logisticQuantiles(), predictions: map[Evidence]*Prediction{}}
	past := observe(newest(history.Runs, memory))
	m.count = len(past)
	for _, run := range past {
		if run.OK {
			m.successes++
		}
	}
	m.freshRate = m.longRunRate(spreadOf(past, priorSpread))
	if len(past) == 0 {
		past = m.assumedPast()
	}
	if len(past) == 0 {
		return m
	}
	m.lane = m.newPool(past)
	for _, run := range past {
		m.longest = max(m.longest, run.Seconds)
	}
	scales := scalesFor(spreadOf(past, priorSpread), float64(len(past)))
	if m.count == 0 && history.Length > 0 && !history.Rough {
		scales = scalesOfKnownLength()
	}
	// The fit needs only the spread, and then settles the rest of the noise.
	m.lane.noise = &noise{noiseScales: scales}
	mix := m.fitLane()
	scales.shift += float64(streakShift * mix.streakiness() * meanDeviation(newest(past, fitRuns)))
	m.lane.noise = m.newNoise(scales)
	m.unnamed = m.newPrediction()
	m.unnamed.withoutPeers = mix

	switch {
	case m.count == 0:
	case history.Length == 0 && history.FirstBatch:
		m.scale = max(m.censoring(), m.lengthBias())
	case history.Length == 0:
		m.scale = m.censoring()
	default:
		m.scale = history.Length / m.unnamed.Quantile(0.5)
		m.sorted.of = nil
	}
	m.unnamed.scale = m.scale
	return m
}

// longRunRate is the posterior mean of the success rate. A lane that has never failed is trusted the
// sooner, the steadier it is: work that goes like clockwork seldom fails.
func (m *Model) longRunRate(spread float64) float64 {
	failing := 1 - priorRate
	if m.successes == m.count {
		failing = float64(failing * min(spread/priorSpread, 1))
	}
	return (float64(m.successes) + float64((1-failing)*priorRateRuns)) / (float64(m.count) + priorRateRuns)
}

// censoring is how much longer runs are than the finished ones show, going by the runs in progress that
// have outlasted them all: the first runs of a batch to end are its quickest. It is a mean in log length,
// in which a finished run counts half. Chosen.
func (m *Model) censoring() float64 {
	var excess float64
	for _, run := range m.history.Running {
		if run.Elapsed > m.longest && run.GuessSeconds == 0 && (run.Item == "" || !m.describe().seen(run.Item)) {
			excess += portable.Log(run.Elapsed / m.longest)
		}
	}
	return portable.Exp(excess / (float64(len(m.history.Running)) + float64(float64(m.count)/2)))
}

// assumedPast stands in for the past of a lane that has none, as if it were one run.
func (m *Model) assumedPast() []observation {
	if m.history.Length > 0 {
		return []observation{assumed(m.history.Length)}
	}
	if m.history.Prior.Runs > 0 {
		return []observation{assumed(m.history.Prior.Median)}
	}
	others := m.describe().otherLanes
	if len(others.effects) == 0 {
		return nil
	}
	return []observation{assumed(portable.Exp(others.level))}
}

func (m *Model) newPool(past []observation) *pool {
	m.pools++
	return &pool{id: m.pools - 1, past: past}
}

// Predict is nil when nothing gives the run a length.
func (m *Model) Predict(evidence Evidence) *Prediction {
	switch {
	case evidence.GuessSeconds == 0 && m.lane == nil:
		return nil
	case evidence == Evidence{}:
		return m.unnamed
	case m.predictions[evidence] != nil:
	case evidence.GuessSeconds > 0:
		m.predictions[evidence] = m.predictGuessed(evidence)
	default:
		m.predictions[evidence] = m.predictNamed(evidence)
	}
	return m.predictions[evidence]
}

// fitLane weighs the lane's own sources, for a run of which nothing is known.
func (m *Model) fitLane() *mixture {
	followed := followCycle(m.lane)
	trials := make([]trial, 0, min(len(m.lane.past), fitRuns))
	for _, run := range slices.Backward(newest(m.lane.past, fitRuns)) {
		if tried, known := m.tryOnLane(run, followed); known {
			trials = append(trials, tried)
		}
	}
	pools := [poolKinds]float64{lanePool: 1}
	if followed == nil {
		return fitMixture(priorWeights(pools, 0), trials)
	}
	mix := fitMixture(priorWeights(pools, priorCycle), trials)
	mix.nextLag = followed.after(len(m.lane.past))
	mix.lags = mix.nextLag.cases()
	return mix
}

// tryOnLane reports false when fewer than two runs had ended by the run's start, so that no window
// differed from another.
func (m *Model) tryOnLane(run observation, followed cycle) (tried trial, known bool) {
	if run.run == nil {
		return tried, false
	}
	before := m.lane.before(run)
	if len(before) < 2 {
		return tried, false
	}
	tried.compare(run, reference{lanePool, before, m.lane.spread, followed.after(len(before))}, m.lane.spread)
	return tried, true
}

func (m *Model) newPrediction() *Prediction {
	return &Prediction{
		model:  m,
		pools:  [poolKinds]*pool{lanePool: m.lane},
		effect: 1,
		scale:  m.scale,
		rate:   m.history.SuccessRate,
	}
}

// Runs counts what the model rests on.
func (m *Model) Runs() (count, successes int) { return m.count, m.successes }

// Spread is the typical distance between the log lengths of two runs.
func (m *Model) Spread() float64 {
	if m.lane == nil {
		return priorSpread
	}
	return m.lane.spread
}
