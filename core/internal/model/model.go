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
	Now hostabi.Instant
	// Runs are the lane's, by start. There may be none.
	Runs []hostabi.Run
	// Others are other lanes' runs, by start, of the items asked about and of those in this lane's newest
	// 500 runs. They are read only when an item that is asked about has a name.
	Others []hostabi.Run
	// Batch is the batch under way, if any.
	Batch string
	// Running are this lane's runs in progress.
	Running []Running
	// Length, unless zero, is a typical length in seconds that is given or assumed. It rescales the runs,
	// and without any it stands alone.
	Length float64
	// SuccessRate, unless nil, replaces the outcomes of the past.
	SuccessRate *float64
}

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
	// scale makes the lane's typical run as long as History.Length.
	scale float64

	// pools counts the pools made.
	pools    int
	logistic noiseTable

	// The rest is worked out when it is first needed.
	unnamed     *Prediction
	predictions map[Evidence]*Prediction
	features    *features
	guesses     *guessRecord
	banded      *Prediction
	bands       []band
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
	m.freshRate = (float64(m.successes) + priorRate*priorRateRuns) / (float64(m.count) + priorRateRuns)
	if len(past) == 0 {
		past = m.assumedPast()
	}
	if len(past) == 0 {
		return m
	}
	m.lane = m.newPool(past)
	m.lane.noise = m.newNoise(scalesFor(spreadOf(past, priorSpread), float64(len(past))))
	if m.count > 0 && history.Length > 0 {
		m.scale = history.Length / m.predictUnnamed().Quantile(0.5)
		m.unnamed.scale = m.scale
	}
	return m
}

// assumedPast stands in for the past of a lane that has none, as if it were one run.
func (m *Model) assumedPast() []observation {
	if m.history.Length > 0 {
		return []observation{assumed(m.history.Length)}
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
		return m.predictUnnamed()
	case m.predictions[evidence] != nil:
	case evidence.GuessSeconds > 0:
		m.predictions[evidence] = m.predictGuessed(evidence)
	default:
		m.predictions[evidence] = m.predictNamed(evidence)
	}
	return m.predictions[evidence]
}

func (m *Model) predictUnnamed() *Prediction {
	if m.unnamed != nil {
		return m.unnamed
	}
	var likelihoods []weights
	for _, run := range slices.Backward(newest(m.lane.past, fitRuns)) {
		density, known := m.laneDensities(run)
		if known {
			likelihoods = append(likelihoods, weights{lanePool: density})
		}
	}
	prior := priorWeights([poolKinds]float64{lanePool: 1})
	m.unnamed = m.newPrediction()
	m.unnamed.withoutPeers = newMixture(fitWeights(prior, likelihoods))
	return m.unnamed
}

// laneDensities is how well the lane's windows foretold a run. It reports false when fewer than two runs
// had ended by its start, so that no window differed from another.
func (m *Model) laneDensities(run observation) (density [windows]float64, known bool) {
	if run.run == nil {
		return density, false
	}
	before := m.lane.before(run)
	if len(before) < 2 {
		return density, false
	}
	return densities(run, before, m.lane.spread, m.lane.spread), true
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
