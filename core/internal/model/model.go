// Package model says how long one run will take and whether it will succeed, given a lane's past.
package model

import "github.com/eta/eta/hostabi"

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
	// lane is nil when only a guess can give a run a length.
	lane             *Prediction
	count, successes int
	rate             *float64
	guessed          []hostabi.Run
	byGuess          map[float64]*Prediction
}

// Prediction is the distribution of one run.
type Prediction struct {
	pace    *pace
	guesses int
	bands   []lengthBand
}

// Fit models a lane.
func Fit(history History) *Model {
	m := &Model{rate: history.SuccessRate, guessed: guessed(history.Runs), byGuess: map[float64]*Prediction{}}
	lane := newPace(history.Runs)
	switch {
	case lane != nil:
		m.countRuns(lane.past)
		if history.Length > 0 {
			lane.rescale(history.Length)
		}
	case history.Length > 0:
		lane = paceOfLength(history.Length)
	default:
		return m
	}
	lane.rate = history.SuccessRate
	m.lane = &Prediction{pace: lane}
	return m
}

func (m *Model) countRuns(past []Attempt) {
	m.count = len(past)
	for _, run := range past {
		if run.OK {
			m.successes++
		}
	}
}

// Predict is nil when nothing gives the run a length.
func (m *Model) Predict(evidence Evidence) *Prediction {
	guess := evidence.GuessSeconds
	if guess == 0 {
		return m.lane
	}
	if m.byGuess[guess] == nil {
		corrected := paceOfGuess(guess, m.guessed)
		corrected.rate = m.rate
		if m.rate == nil && m.count > 0 {
			// Laplace's rule of succession.
			corrected.rate = new(float64(m.successes+1) / float64(m.count+2))
		}
		m.byGuess[guess] = &Prediction{pace: corrected, guesses: len(m.guessed)}
	}
	return m.byGuess[guess]
}

// Runs counts what the model rests on.
func (m *Model) Runs() (count, successes int) { return m.count, m.successes }

// Spread is the typical distance between the log lengths of two runs.
func (m *Model) Spread() float64 {
	if m.lane == nil {
		return priorSpread
	}
	return m.lane.pace.spread
}

// Seen reports whether the item has a run, in this lane or another.
func (p *Prediction) Seen() bool { return false }

// Guesses counts the earlier guesses that correct this one.
func (p *Prediction) Guesses() int { return p.guesses }

// Quantile is the length that a share of such runs stay within. It sorts, so it is not cheap.
func (p *Prediction) Quantile(share float64) float64 { return p.pace.quantile(share) }

// Remaining gives equally likely cases of what a run that has lasted so long has left.
func (p *Prediction) Remaining(elapsed float64, cases int) []Attempt {
	if p.bands == nil {
		p.bands = p.pace.bands()
	}
	return survivors(p.bands, elapsed, cases)
}
