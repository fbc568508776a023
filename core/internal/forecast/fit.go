package forecast

import (
	"github.com/eta/eta/core/internal/model"
	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/core/internal/sim"
)

// fitted is a plan with a prediction for each run in it.
type fitted struct {
	*plan.Plan
	// runs has an entry for each item.
	runs   []sim.Runs
	models map[*model.History]*model.Model
	// assumed is the history of a run to which its own lane gives no length. It may be nil.
	assumed *model.History
	// complete is false when some run has no prediction.
	complete bool
}

func fit(p *plan.Plan, assumed *model.History) *fitted {
	return fitWith(p, assumed, map[*model.History]*model.Model{})
}

// fitWith starts from some models that are fitted already.
func fitWith(p *plan.Plan, assumed *model.History, models map[*model.History]*model.Model) *fitted {
	f := &fitted{
		Plan:     p,
		runs:     make([]sim.Runs, len(p.Items)),
		models:   models,
		assumed:  assumed,
		complete: true,
	}
	for i := range p.Items {
		item := &p.Items[i]
		if item.Count == 0 {
			continue
		}
		f.checkpoint()
		f.runs[i].Work = f.predict(item.Lane, item.Evidence)
		if item.FollowUp != nil {
			// What is known of an item is about the run that it is at, or will be at first.
			var evidence model.Evidence
			if item.FollowUp.Reached {
				evidence.GuessSeconds = item.GuessSeconds
			}
			f.runs[i].FollowUp = f.predict(item.FollowUp.Lane, evidence)
		}
	}
	return f
}

func (f *fitted) checkpoint() {
	if f.Checkpoint != nil {
		f.Checkpoint()
	}
}

func (f *fitted) model(past *model.History) *model.Model {
	if f.models[past] == nil {
		f.models[past] = model.Fit(*past)
	}
	return f.models[past]
}

func (f *fitted) predict(lane int, evidence model.Evidence) sim.Source {
	source := sim.Source{Model: f.model(f.Lanes[lane].History)}
	source.Prediction = source.Model.Predict(evidence)
	if source.Prediction == nil && f.assumed != nil {
		source.Model = f.model(f.assumed)
		source.Prediction = source.Model.Predict(evidence)
	}
	f.complete = f.complete && source.Prediction != nil
	return source
}

// current is the source of the run that an item is at.
func (f *fitted) current(index int) sim.Source {
	if followUp := f.Items[index].FollowUp; followUp != nil && followUp.Reached {
		return f.runs[index].FollowUp
	}
	return f.runs[index].Work
}

// isAssumed reports whether an item goes by the assumed history.
func (f *fitted) isAssumed(index int) bool {
	return f.assumed != nil && f.current(index).Model == f.models[f.assumed]
}

// awaitedLanes lists the lanes of the awaited items that pass a test, in the order of the items.
func (f *fitted) awaitedLanes(test func(*plan.Item) bool) (lanes []int) {
	listed := make([]bool, len(f.Lanes))
	for i := range f.Items {
		item := &f.Items[i]
		lane := item.CurrentLane()
		if item.Awaited && !listed[lane] && test(item) {
			listed[lane] = true
			lanes = append(lanes, lane)
		}
	}
	return lanes
}

func anyItem(*plan.Item) bool { return true }
