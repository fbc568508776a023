// Package model says how long one run will take and whether it will succeed, given a lane's past.
//
// It is a kernel bootstrap, also called a smoothed bootstrap: a coming run is a copy of a past one, with
// noise. The copy comes from a mixture of sources, such as the last 4 runs or the same item's runs. The
// mixture's weights are those that best predict the lane's latest runs, each from the runs before it.
//
// Fit makes a Model, Model.Predict makes the Prediction for one kind of run, and a Sampler draws from that.
// A path is one simulated course of the work. Lengths are compared as logarithms throughout.
package model

import (
	"slices"

	"github.com/eta/eta/core/internal/history"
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

// Result is how long a run takes and whether it succeeds.
type Result struct {
	Seconds float64
	OK      bool
}

// Model is a fitted lane. It serves one request.
type Model struct {
	history History
	// lane is nil when only a guess can give a run a length.
	lane             *pool
	count, successes int
	// longRunRate is the success rate, streaks aside.
	longRunRate float64
	// longest is the length of the longest run in the lane's pool.
	longest float64
	// scale makes the lane's typical run as long as History.Length or, with none, allows for censoring.
	scale float64

	// pools counts the pools made, which gives each its id.
	pools    int
	logistic noiseTable

	// unnamed is the prediction for a run of which nothing is known.
	unnamed *Prediction

	// The rest is worked out when it is first needed.
	predictions  map[Evidence]*Prediction
	features     *features
	guesses      *guessHistory
	sorted       sortedCache
	partsOfMeans map[mixedPool]float64
}

// Fit models a lane.
func Fit(from History) *Model {
	m := &Model{history: from, scale: 1, logistic: logisticQuantiles(), predictions: map[Evidence]*Prediction{}}
	past := observe(history.Newest(from.Runs, memory))
	m.count = len(past)
	for _, run := range past {
		if run.OK {
			m.successes++
		}
	}
	spread := spreadOf(past, priorSpread)
	m.longRunRate = m.posteriorRate(spread)
	if len(past) == 0 {
		past = m.assumedPast()
	}
	if len(past) == 0 {
		return m
	}
	m.fitUnnamed(past, spread)
	m.scale = m.fitScale()
	m.unnamed.scale = m.scale
	// Lengths that were sorted so far are at the old scale.
	m.sorted.of = nil
	return m
}

// SetRunning readies a model that has no given Length for other runs in progress. Earlier predictions are void.
func (m *Model) SetRunning(running []Running) {
	m.history.Running = running
	clear(m.predictions)
	if m.unnamed != nil {
		m.scale = m.fitScale()
		m.unnamed.scale = m.scale
		m.sorted.of = nil
	}
}

// fitUnnamed makes the lane's pool, and from it the prediction for a run of which nothing is known.
func (m *Model) fitUnnamed(past []observation, spread float64) {
	m.lane = m.newPool(past)
	for _, run := range past {
		m.longest = max(m.longest, run.Seconds)
	}
	scales := scalesFor(spread, float64(len(past)))
	if m.count == 0 && m.history.Length > 0 && !m.history.Rough {
		scales = scalesOfKnownLength()
	}
	// The mixture is fitted with the spread alone. Its weights then settle the rest of the noise.
	m.lane.noise = &noise{noiseScales: scales}
	mix := m.fitLane()
	scales.shift += float64(streakShift * mix.streakiness() * meanDeviation(history.Newest(past, fitRuns)))
	m.lane.noise = m.newNoise(scales)
	m.unnamed = m.newPrediction()
	m.unnamed.withoutPeers = mix
}

// posteriorRate is the posterior mean of the success rate. A lane that has never failed is trusted the
// sooner, the steadier it is: work that goes like clockwork seldom fails.
func (m *Model) posteriorRate(spread float64) float64 {
	failing := 1 - priorRate
	if m.successes == m.count {
		failing = float64(failing * min(spread/priorSpread, 1))
	}
	return (float64(m.successes) + float64((1-failing)*priorRateRuns)) / (float64(m.count) + priorRateRuns)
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
	if evidence.GuessSeconds == 0 && m.lane == nil {
		return nil
	}
	if evidence == (Evidence{}) {
		return m.unnamed
	}
	if known := m.predictions[evidence]; known != nil {
		return known
	}
	predict := m.predictNamed
	if evidence.GuessSeconds > 0 {
		predict = m.predictGuessed
	}
	prediction := predict(evidence)
	m.predictions[evidence] = prediction
	return prediction
}

// fitLane weighs the lane's own sources, for a run of which nothing is known.
func (m *Model) fitLane() *mixture {
	followed := followCycle(m.lane)
	trials := make([]trial, 0, min(len(m.lane.past), fitRuns))
	for _, run := range slices.Backward(history.Newest(m.lane.past, fitRuns)) {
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
	lane := reference{kind: lanePool, before: before, spread: m.lane.spread, nextLag: followed.after(len(before))}
	tried.compare(run, lane, m.lane.spread)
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
