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

// Run replays one lane, or all of them.
func Run(source evidence.Source, args request.BacktestArgs) (Report, error) {
	past, err := survey(source, args.Lane)
	if err != nil {
		return Report{}, err
	}
	r := replay{args: args, index: indexItems(past.named), lanes: map[string]Score{}}
	r.ask = request.EstimateArgs{
		Lane:           askedLane,
		RemainingItems: new(request.Or(args.Items, 1)),
		Lanes:          new(request.Or(args.Lanes, 1)),
		RetryFailures:  args.RetryFailures,
	}
	r.questions, r.total = choose(past.counts, request.Or(args.Questions, defaultQuestions))
	if err := past.eachOf(slices.Sorted(maps.Keys(r.questions)), r.askAbout); err != nil {
		return Report{}, err
	}
	report := Report{Items: *r.ask.RemainingItems, LanesAtOnce: *r.ask.Lanes, NamedQuestions: r.named, All: r.all.score(), Lanes: r.lanes}
	report.Noted = wording.BacktestNotes(past.listing, report.All.Questions, report.All.Refused)
	return report, nil
}

// replay is a backtest under way.
type replay struct {
	args  request.BacktestArgs
	ask   request.EstimateArgs
	index itemRuns
	// questions holds, for each lane, the indexes of the runs at whose starts one is asked.
	questions          map[string][]int
	total, done, named int
	all                tally
	lanes              map[string]Score
}

func (r *replay) askAbout(name string, runs []hostabi.Run) error {
	replayed := newLane(runs, request.Retries(r.ask))
	var own tally
	answered := false
	for _, at := range r.questions[name] {
		if err := r.beforeQuestion(); err != nil {
			return err
		}
		// The lane may have been trimmed since it was counted.
		if at >= len(runs) {
			continue
		}
		ask := r.ask
		items, truth, finished := replayed.outcome(at, ask)
		if !finished {
			continue
		}
		ask.Items = items
		simulated, formula, err := answer(replayed.world(at, items, r.index), ask)
		if err != nil {
			return err
		}
		r.all.add(truth, simulated, formula)
		own.add(truth, simulated, formula)
		answered = true
	}
	if answered {
		r.lanes[name] = own.score()
	}
	if replayed.named {
		r.named += own.questions
	}
	return nil
}

func (r *replay) beforeQuestion() error {
	if r.args.Interrupt != nil {
		if err := r.args.Interrupt(); err != nil {
			return request.Errorf(request.HostFailed, "the replay was stopped: %w", err)
		}
	}
	if r.args.Progress != nil {
		r.args.Progress(r.done, r.total)
	}
	r.done++
	return nil
}

// choose spreads questions evenly over the runs of all lanes. A lane's first run has no past to be asked about.
func choose(counts map[string]int, most int) (questions map[string][]int, total int) {
	var possible int64
	for _, count := range counts {
		possible += int64(max(count-1, 0))
	}
	total = int(min(int64(most), possible))
	questions = map[string][]int{}
	var passed, chosen int64
	for _, lane := range slices.Sorted(maps.Keys(counts)) {
		own := int64(max(counts[lane]-1, 0))
		for ; chosen < int64(total); chosen++ {
			place := chosen*possible/int64(total) - passed
			if place >= own {
				break
			}
			questions[lane] = append(questions[lane], int(place)+1)
		}
		passed += own
	}
	return questions, total
}

func answer(world request.World, ask request.EstimateArgs) (simulated, formula forecast.Forecast, err error) {
	source, err := evidence.Open(nil, request.Context{World: &world})
	if err != nil {
		return simulated, formula, err
	}
	source.WholeLanes = true
	work, err := source.Gather(ask)
	if err != nil {
		return simulated, formula, err
	}
	simulated = forecast.Make(work)
	work.Asked.Method = forecast.Formula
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
		seconds, again = busy.Pop()
		if again {
			waiting++
		}
	}
	return seconds, true
}
