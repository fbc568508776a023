// Package backtest replays history through the code that answers. Each question is asked as a run
// starts, sees only the runs that had ended by then, and is judged by the runs that came next.
package backtest

import (
	"maps"
	"slices"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/forecast"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/core/internal/sim"
	"github.com/eta/eta/core/internal/wording"
	"github.com/eta/eta/hostabi"
)

const defaultQuestions = 1000

// Report is the reply to a backtest.
type Report struct {
	// Items and LanesAtOnce describe the question that was asked.
	Items       int `json:"items"`
	LanesAtOnce int `json:"lanes_at_once"`
	// NamedQuestions counts those of All's questions that listed the names and tags of the items that came next.
	NamedQuestions int `json:"named_questions,omitempty"`
	// All pools the questions of every lane.
	All   Score            `json:"all"`
	Lanes map[string]Score `json:"lanes"`
	wording.Noted
}

// Run replays every lane of a listing. A named question also sees its items among everyLane's runs.
func Run(listing evidence.Listing, everyLane hostabi.Runs, args request.BacktestArgs) (Report, error) {
	ask := request.EstimateArgs{
		Lane: askedLane, RemainingItems: new(request.Or(args.Items, 1)), Lanes: new(request.Or(args.Lanes, 1)), RetryFailures: args.RetryFailures,
	}
	questions := choose(listing.Lanes, request.Or(args.Questions, defaultQuestions))
	replayed := map[string]*lane{}
	for name, runs := range listing.Lanes {
		replayed[name] = newLane(runs, request.Retries(ask))
	}
	index := indexItems(everyLane)
	var all tally
	lanes := map[string]*tally{}
	for done, q := range questions {
		if args.Interrupt != nil {
			if err := args.Interrupt(); err != nil {
				return Report{}, request.Errorf(request.HostFailed, "the replay was stopped: %w", err)
			}
		}
		if args.Progress != nil {
			args.Progress(done, len(questions))
		}
		items, truth, finished := replayed[q.lane].future(q.at, ask)
		if !finished {
			continue
		}
		ask.Items = items
		simulated, formula, err := answer(replayed[q.lane].world(q.at, items, index), ask)
		if err != nil {
			return Report{}, err
		}
		if lanes[q.lane] == nil {
			lanes[q.lane] = &tally{}
		}
		all.add(truth, simulated, formula)
		lanes[q.lane].add(truth, simulated, formula)
	}
	report := Report{Items: *ask.RemainingItems, LanesAtOnce: *ask.Lanes, All: all.score(), Lanes: map[string]Score{}}
	for name, lane := range lanes {
		report.Lanes[name] = lane.score()
		if replayed[name].named {
			report.NamedQuestions += lane.questions
		}
	}
	report.Noted = wording.BacktestNotes(listing, report.All.Questions, report.All.Refused)
	return report, nil
}

// question is asked as the run at an index of a lane starts.
type question struct {
	lane string
	at   int
}

func choose(lanes map[string][]hostabi.Run, most int) []question {
	var all []question
	for _, lane := range slices.Sorted(maps.Keys(lanes)) {
		for at := 1; at < len(lanes[lane]); at++ {
			all = append(all, question{lane, at})
		}
	}
	chosen := make([]question, min(most, len(all)))
	for i := range chosen {
		chosen[i] = all[int64(i)*int64(len(all))/int64(len(chosen))]
	}
	return chosen
}

func answer(world request.World, ask request.EstimateArgs) (simulated, formula forecast.Forecast, err error) {
	source, err := evidence.Open(nil, request.Context{World: &world})
	if err != nil {
		return simulated, formula, err
	}
	work, err := source.Gather(ask)
	if err != nil {
		return simulated, formula, err
	}
	simulated = forecast.Make(work)
	work.Method = forecast.Formula
	return simulated, forecast.Make(work), nil
}

// makespan is how long the work took, had these runs been its attempts, one after another on each lane.
func makespan(attempts []hostabi.Run, ask request.EstimateArgs) (seconds float64, finished bool) {
	var busy sim.Queue[bool]
	for waiting := *ask.RemainingItems; waiting > 0 || len(busy) > 0; {
		for ; waiting > 0 && len(busy) < *ask.Lanes; waiting-- {
			if len(attempts) == 0 {
				return 0, false
			}
			busy.Push(seconds+attempts[0].DurationSeconds, request.Retries(ask) && !attempts[0].Success)
			attempts = attempts[1:]
		}
		var again bool
		if seconds, again = busy.Pop(); again {
			waiting++
		}
	}
	return seconds, true
}
