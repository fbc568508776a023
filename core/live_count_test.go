package core_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

// countedWork is an invented kind of run that reports how many of its items are done.
type countedWork struct {
	name string
	// An item takes about 3 seconds of the run, with this spread of its log.
	spread  float64
	setUp   float64
	workers int
	// laterPace multiplies the items after the first third.
	laterPace float64
	// mostLoss is the highest ratio to plain division's loss, with no history, a like one and a misleading one.
	mostLoss [3]float64
}

const countedItems = 120

// ends gives the time at which each item is done.
func (w countedWork) ends(random *rand.Rand, pace float64) (ends []float64) {
	free := slices.Repeat([]float64{w.setUp}, w.workers)
	for item := range countedItems {
		length := 3 * pace * float64(w.workers) * math.Exp(w.spread*random.NormFloat64())
		if item >= countedItems/3 {
			length *= w.laterPace
		}
		worker := slices.Index(free, slices.Min(free))
		free[worker] += length
		ends = append(ends, free[worker])
	}
	slices.Sort(ends)
	return ends
}

// pinball is the loss of a median and an 80th percentile, on log time.
func pinball(likely, high, truth float64) float64 {
	over := math.Log(truth / high)
	return math.Abs(math.Log(truth/likely))/2 + max(0.8*over, -0.2*over)
}

// losses follows one run. Plain division's high mark is given the same tenth more in every case.
func (w countedWork) losses(t *testing.T, ends []float64, past hostabi.Runs) (ours, division float64) {
	var state *core.LiveState
	step := func(seconds float64, event core.LiveEvent, runs hostabi.Runs) core.LiveStepReply {
		event.SessionID = "s"
		now := time.UnixMilli(int64(millis(seconds)))
		reply, err := core.LiveStep(nil, core.Request[core.LiveStepArgs]{
			Args: core.LiveStepArgs{State: state, Event: &event}, Context: worldAt(now, "", runs),
		})
		if err != nil {
			t.Fatal(err)
		}
		state = reply.State
		return reply
	}
	step(0, core.LiveEvent{Type: "start", Lane: "count"}, nil)
	for i, at := range ends[:countedItems-10] {
		done := i + 1
		// History is costly, and only matters to the estimates that a look can see.
		var runs hostabi.Runs
		look := done%10 == 0
		if look || ends[done/10*10+9]-at <= 5 {
			runs = past
		}
		reply := step(at, core.LiveEvent{Type: "todo", Done: done, Total: countedItems}, runs)
		if look {
			truth := ends[countedItems-1] - at
			view := reply.Views[0]
			ours += pinball(view.TotalMs/1000-at, view.HighMs/1000-at, truth)
			divided := at / float64(done) * float64(countedItems-done)
			division += pinball(divided, 1.1*divided, truth)
		}
	}
	return ours, division
}

func TestCountsBeatPlainDivision(t *testing.T) {
	for _, work := range []countedWork{
		{"steady", 0.05, 0, 1, 1, [3]float64{1, 1, 1}},
		{"noisy", 1, 0, 1, 1, [3]float64{1, 1, 1}},
		{"set-up", 0.3, 90, 1, 1, [3]float64{0.5, 0.5, 0.5}},
		{"noisy set-up", 1, 90, 1, 1, [3]float64{0.9, 0.9, 0.9}},
		{"eight workers", 0.5, 0, 8, 1, [3]float64{1, 1, 1}},
		{"slowing", 0.3, 0, 1, 2.5, [3]float64{0.8, 0.8, 0.8}},
	} {
		for kind, pastPace := range []float64{0, 1, 1.0 / 6} {
			random := rand.New(rand.NewPCG(14, 1))
			var ours, division float64
			for range 8 {
				var lengths []float64
				for range 8 {
					lengths = append(lengths, work.ends(random, math.Exp(0.1*random.NormFloat64()))[countedItems-1]*pastPace)
				}
				past := hostabi.Runs{}
				if pastPace > 0 {
					past = runsOf("count", lengths...)
				}
				loss, plain := work.losses(t, work.ends(random, math.Exp(0.1*random.NormFloat64())), past)
				ours += loss
				division += plain
			}
			t.Logf("%s, history at %.2f of the length: %.2f of plain division's loss", work.name, pastPace, ours/division)
			if ours/division > work.mostLoss[kind] {
				t.Errorf("%s: want at most %.2f", work.name, work.mostLoss[kind])
			}
		}
	}
}

var countScenarios = []scenario{
	{"a steady count is divided", func(s *session) {
		s.script(0).todo(4, 3, 200).tick(10).todo(40, 30, 200).shows("live ~4m").todo(140, 105, 200).shows("live ~2m")
		s.todo(240, 180, 200).shows("live ~27s")
	}},
	{"a count overrules a history that it contradicts", func(s *session) {
		s.knows("session", 600, 590, 610, 605, 595).script(0).tick(10).shows("live ~10m")
		s.todo(180, 10, 200).shows("live ~57m").todo(540, 30, 200).shows("live ~51m")
	}},
	{"a count that stalls is estimated again", func(s *session) {
		s.script(0).todo(10, 10, 100).todo(20, 20, 100).shows("live ~1m").expect(*s.NextTickAt == millis(40), "a tick after two gaps")
		s.tick(200).shows("live ~13m")
	}},
	{"a count begins at its zero, and again when it goes back", func(s *session) {
		s.script(0).todo(300, 0, 100).todo(360, 10, 100).shows("live ~9m").todo(400, 0, 50).todo(410, 10, 50).shows("live ~40s")
	}},
	{"items that were done before the run do not set its pace", func(s *session) {
		s.script(0).todo(1, 150, 200).todo(31, 155, 200).todo(61, 160, 200).shows("live ~4m")
	}},
	{"a count needs no model", func(s *session) {
		s.withModel("").script(0).tick(10).rates(`"0":1`).todo(60, 20, 200).shows("live ~9m").todo(120, 40, 200).does("save signal")
	}},
}
