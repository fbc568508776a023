package core_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/invented"
	"github.com/eta/eta/internal/replay"
)

// calibrationRow is an invented lane and the bounds that an honest forecaster keeps on it.
type calibrationRow struct {
	name, recipe string
	// runs is the length of each history, and questions how many of each kind are asked, each of a new lane.
	runs, questions int
	// The shares done by likely and by worst may be this many points from 50% and 90%, as a mean over
	// the kinds. One kind alone is noisier, and may be twice as far.
	likelyPoints, worstPoints float64
	// mostLoss bounds the loss as a ratio to that of an oracle, which knows the lane's hidden state.
	mostLoss float64
	// caution is what eta may exceed those bounds by, on the late side only.
	caution caution
}

// caution is the price of allowing for what real lanes do and an invented one does not: they drift, and
// their first few runs flatter them. It is what the model pays today, with a little room.
type caution struct{ likelyPoints, worstPoints, loss float64 }

// No forecaster can match the oracle where runs hide the state. A particle filter that knew the recipe
// lost 1.3 on streaky lanes, 1.2 on a change of pace and 1.6 on few runs; those bounds are about 30% more.
// Wider odds move a heavy tail's coverage less, so its bound on worst is tighter.
var calibrationRows = []calibrationRow{
	{"very steady", "very steady", 200, 50, 6, 4, 1.25, caution{}},
	{"ordinary", "ordinary", 200, 50, 6, 4, 1.15, caution{worstPoints: 2.5}},
	{"heavy-tailed", "heavy-tailed", 200, 50, 6, 3, 1.15, caution{}},
	{"streaky", "streaky", 200, 80, 6, 4, 1.6, caution{}},
	{"change of pace", "change of pace", 200, 80, 6, 4, 1.6, caution{}},
	{"few runs", "ordinary", 3, 120, 6, 4, 2, caution{likelyPoints: 12, worstPoints: 5.5, loss: 1.1}},
	{"named items", "named items", 200, 50, 6, 4, 1.4, caution{}},
	{"useful tags", "useful tags", 200, 50, 6, 4, 1.4, caution{}},
	{"useless names", "useless names", 200, 50, 6, 4, 1.2, caution{worstPoints: 1}},
}

const (
	// truePaths is how many are played for each question.
	truePaths = 300
	// The bounds must catch odds that are off by driftFactor.
	driftFactor = 1.3
	// mostRefused is the share of questions that may get no range, as after three failures in a row.
	mostRefused = 0.02
)

// trial is a question, eta's answer and a sample of the true distribution of the finish.
type trial struct {
	replay.Question
	eta, oracle replay.Range
	finishes    []float64
}

type kindTrials struct {
	kind   string
	trials []trial
}

type forecaster func(trial) replay.Range

func byEta(t trial) replay.Range    { return t.eta }
func byOracle(t trial) replay.Range { return t.oracle }

func TestCalibration(t *testing.T) {
	for _, row := range calibrationRows {
		t.Run(row.name, func(t *testing.T) {
			t.Parallel()
			kinds := row.ask(t)
			for _, figures := range measureCalibration(kinds, byEta) {
				t.Log(figures)
			}
			for _, fault := range row.faults(kinds, byEta, row.caution) {
				t.Error(fault)
			}
			if faults := row.faults(kinds, byOracle, caution{}); len(faults) > 0 {
				t.Errorf("the bounds refuse the truth: %q", faults)
			}
			for name, drifted := range drifts(byOracle) {
				if len(row.faults(kinds, drifted, caution{})) == 0 {
					t.Errorf("the bounds let through true odds made %s", name)
				}
			}
		})
	}
}

// drifts spoils a forecaster in each way that the bounds must catch. Width is measured on log time.
func drifts(sound forecaster) map[string]forecaster {
	spoil := func(width, shift float64) forecaster {
		return func(t trial) replay.Range {
			forecast := sound(t)
			likely := t.LogTime(forecast.Likely)
			worst := likely + width*(t.LogTime(forecast.Worst)-likely)
			return replay.Range{Likely: t.Seconds(likely + shift), Worst: t.Seconds(worst + shift)}
		}
	}
	return map[string]forecaster{
		"too narrow": spoil(1/driftFactor, 0),
		"too wide":   spoil(driftFactor, 0),
		"too early":  spoil(1, -math.Log(driftFactor)),
		"too late":   spoil(1, math.Log(driftFactor)),
	}
}

func (row calibrationRow) ask(t *testing.T) []kindTrials {
	recipes := invented.Recipes()
	recipe := recipes[slices.IndexFunc(recipes, func(r *invented.Recipe) bool { return r.Name == row.recipe })]
	var kinds []kindTrials
	for i, kind := range []replay.Kind{replay.Next, replay.Running, replay.Serial, replay.Parallel} {
		random := rand.New(rand.NewPCG(1, uint64(i)))
		var trials []trial
		for range row.questions {
			made := newTrial(recipe, row.runs, kind, random)
			forecast, ok, err := made.Forecast("auto")
			if err != nil {
				t.Fatal(err)
			}
			if ok {
				made.eta = forecast
				trials = append(trials, made)
			}
		}
		if refused := row.questions - len(trials); float64(refused) > mostRefused*float64(row.questions) {
			t.Fatalf("%s: %d of %d questions got no range", kind.Name, refused, row.questions)
		}
		kinds = append(kinds, kindTrials{kind.Name, trials})
	}
	return kinds
}

func newTrial(recipe *invented.Recipe, runs int, kind replay.Kind, random *rand.Rand) trial {
	for {
		lane := recipe.NewLane("work", random)
		history := lane.Runs(runs, random)
		ahead := lane
		question, ok := replay.Ask(kind, recipe.Named(), history, ahead.Runs(kind.Items, random), random)
		if ok {
			finishes := trueFinishes(question, lane, random)
			return trial{Question: question, oracle: replay.RangeOf(finishes), finishes: finishes}
		}
	}
}

func trueFinishes(question replay.Question, lane invented.Lane, random *rand.Rand) []float64 {
	finishes := make([]float64, 0, truePaths)
	for len(finishes) < truePaths {
		path := lane
		finish, _ := question.Finish(func() (hostabi.Run, bool) { return path.Next(random), true })
		// Rejection sampling: a run that is still going cannot have ended already.
		if finish > 0 {
			finishes = append(finishes, finish)
		}
	}
	return finishes
}

// calibration holds shares in percent, and the loss as a ratio to the oracle's.
type calibration struct {
	kind                    string
	byLikely, byWorst, loss float64
}

const allKinds = "all"

func (c calibration) String() string {
	return fmt.Sprintf("%-8s done by likely %.1f%%, by worst %.1f%%, loss %.2f", c.kind, c.byLikely, c.byWorst, c.loss)
}

// measureCalibration gives the figures of each kind, then their mean.
func measureCalibration(kinds []kindTrials, forecast forecaster) []calibration {
	var figures []calibration
	all := calibration{kind: allKinds}
	for _, kind := range kinds {
		var ours, oracle replay.Outcome
		weight := 1 / float64(len(kind.trials))
		for _, trial := range kind.trials {
			ours.Add(trial.Judge(forecast(trial), trial.finishes...), weight)
			oracle.Add(trial.Judge(trial.oracle, trial.finishes...), weight)
		}
		one := calibration{kind.kind, 100 * ours.DoneByLikely, 100 * ours.DoneByWorst, ours.Loss / oracle.Loss}
		figures = append(figures, one)
		all.byLikely += one.byLikely / float64(len(kinds))
		all.byWorst += one.byWorst / float64(len(kinds))
		all.loss += one.loss / float64(len(kinds))
	}
	return append(figures, all)
}

func (row calibrationRow) faults(kinds []kindTrials, forecast forecaster, extra caution) []string {
	var faults []string
	for _, figures := range measureCalibration(kinds, forecast) {
		allowance := 2.0
		if figures.kind == allKinds {
			allowance = 1
		}
		check := func(what string, got, ideal, margin, above float64) {
			low := ideal - margin*allowance
			high := ideal + (margin+above)*allowance
			if math.IsNaN(got) || got < low || got > high {
				fault := fmt.Sprintf("%s: %s is %.2f, want %.2f to %.2f", figures.kind, what, got, low, high)
				faults = append(faults, fault)
			}
		}
		check("done by likely", figures.byLikely, 50, row.likelyPoints, extra.likelyPoints)
		check("done by worst", figures.byWorst, 90, row.worstPoints, extra.worstPoints)
		check("loss", figures.loss, 1, row.mostLoss-1, extra.loss)
	}
	return faults
}
