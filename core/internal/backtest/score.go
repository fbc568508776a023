package backtest

import (
	"math"

	"github.com/eta/eta/core/internal/forecast"
	"github.com/eta/eta/core/internal/portable"
	"github.com/eta/eta/core/internal/verdict"
)

// Score says how some forecasts turned out. Its figures are nil and its calibration empty with no questions.
type Score struct {
	// Questions counts those that got a range, and Refused those that got "no honest ETA" instead.
	Questions  int       `json:"questions"`
	Refused    int       `json:"refused"`
	Simulation *Accuracy `json:"simulation"`
	Formula    *Accuracy `json:"formula"`
	// Calibration sets the simulation's odds against what happened.
	Calibration []Point `json:"calibration"`
}

// Accuracy is one method's record.
type Accuracy struct {
	// DoneByLikely and DoneByWorst are shares of the questions; 0.5 and 0.9 are honest.
	DoneByLikely float64 `json:"done_by_likely"`
	DoneByWorst  float64 `json:"done_by_worst"`
	// TypicalMiss is the factor by which the likely time was off, as a geometric mean.
	TypicalMiss float64 `json:"typical_miss"`
}

// Point is the share of questions done by the time to which the simulation gave some chance.
type Point struct {
	Promised float64 `json:"promised"`
	Held     float64 `json:"held"`
}

// levels is the number of calibration points: 5%, 10%, and so on to 95%.
const levels = 19

func promised(level int) float64 { return float64(level+1) / (levels + 1) }

type tally struct {
	questions, refused  int
	simulation, formula Accuracy // sums, with the miss in logs
	held                [levels]float64
}

func (t *tally) add(truth float64, simulated, formula forecast.Forecast) {
	switch {
	case simulated.Refusal == verdict.NoLength:
		// Nothing had finished yet, so there was nothing to test.
	case simulated.Refusal == 0 && simulated.Method != forecast.Simulation:
		// The lane's own runs had no length, so there was no simulation to test.
	case simulated.Refusal != 0 || formula.Refusal != 0:
		t.refused++
	default:
		t.questions++
		t.simulation.add(truth, simulated)
		t.formula.add(truth, formula)
		for level := range t.held {
			t.held[level] += doneBy(truth, simulated.Finishes.Quantile(promised(level)))
		}
	}
}

func (a *Accuracy) add(truth float64, made forecast.Forecast) {
	a.DoneByLikely += doneBy(truth, made.Likely)
	a.DoneByWorst += doneBy(truth, made.Worst)
	// The added second keeps a run of no length finite.
	a.TypicalMiss += math.Abs(portable.Log((truth + 1) / (made.Likely + 1)))
}

func doneBy(truth, forecast float64) float64 {
	if truth <= forecast {
		return 1
	}
	return 0
}

func (t *tally) score() Score {
	score := Score{Questions: t.questions, Refused: t.refused, Calibration: []Point{}}
	if t.questions == 0 {
		return score
	}
	n := float64(t.questions)
	mean := func(sums Accuracy) *Accuracy {
		return &Accuracy{rounded(sums.DoneByLikely / n), rounded(sums.DoneByWorst / n), rounded(portable.Exp(sums.TypicalMiss / n))}
	}
	score.Simulation, score.Formula = mean(t.simulation), mean(t.formula)
	for level, held := range t.held {
		score.Calibration = append(score.Calibration, Point{promised(level), rounded(held / n)})
	}
	return score
}

func rounded(value float64) float64 { return math.Round(value*1000) / 1000 }
