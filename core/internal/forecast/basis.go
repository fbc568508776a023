package forecast

import (
	"cmp"
	"math"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/model"
	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/core/internal/verdict"
	"github.com/eta/eta/hostabi"
)

// All chosen.
const (
	// typicalOf is how many of the newest runs give the typical length that an answer states.
	typicalOf = 20
	// minElapsed is the least time that a run must have lasted to say anything about its length.
	minElapsed = 60
	// slowShare of the runs stay within the slow mark.
	slowShare = 0.9
	// Finding an item's own slow mark is costly, so only mostSlowMarks items get one.
	mostSlowMarks = 64
	// Two lengths that differ by the factor farOff read as a contradiction.
	farOff = 1.5
)

// describe states what the simulation takes a run of the work to be like.
func (f *Forecast) describe(work *evidence.Work, fitted *fitted, assumed assumption) {
	lead, outcomes := fitted.pastOfWork()
	first := f.countItems(fitted)
	if first < 0 || !fitted.complete {
		f.SetRates(outcomes, work.SuccessRate)
		return
	}

	typical := fitted.current(first).Prediction
	f.Exceedances = typical.Exceedances()
	if lead != nil {
		f.Trend = trend(lead.Runs, hostabi.InstantOf(work.Now))
	}
	switch {
	case work.Length > 0:
		f.Origin = verdict.FromArgument
		f.Typical = work.Length
	case work.Guess > 0 || (lead == nil && fitted.Items[first].GuessSeconds > 0):
		f.Origin = verdict.FromGuess
		f.Guesses = typical.Guesses()
	case lead != nil:
		f.Origin = verdict.FromHistory
		typical = cmp.Or(fitted.model(lead).Predict(model.Evidence{}), typical)
		f.Typical = statedTypical(lead.Runs, f.Trend)
	case !fitted.isAssumed(first):
		f.Origin = verdict.FromOtherLanes
		lane := fitted.Lanes[fitted.Items[first].Lane]
		outcomes = history.Summarise(lane.History.Others)
		f.OtherRuns = outcomes.Count
	default:
		f.Origin = assumed.origin
		f.Typical = assumed.history.Length
		f.OtherRuns = assumed.others.Count
		f.Assumed = 0
		outcomes = assumed.others
	}
	f.SetRates(outcomes, work.SuccessRate)
	f.Rough = lead == nil && f.Origin != verdict.FromArgument
	f.describeLengths(typical)
}

// pastOfWork counts the outcomes in the lanes of the awaited items. Lead is the history of the first of
// those lanes that shows a length, and stands for them all. It is nil when none does.
func (f *fitted) pastOfWork() (lead *model.History, outcomes history.Summary) {
	for _, lane := range f.awaitedLanes(anyItem) {
		past := f.Lanes[lane].History
		count, successes := f.model(past).Runs()
		outcomes.Count += count
		outcomes.Successes += successes
		if lead == nil && history.HasLength(past.Runs) {
			lead = past
		}
	}
	return lead, outcomes
}

// statedTypical is the typical length that an answer states for a lane. It is zero when the newest runs took no time.
func statedTypical(runs []hostabi.Run, found Trend) float64 {
	return cmp.Or(found.Recent, history.Summarise(history.Newest(runs, typicalOf)).Typical)
}

// describeLengths sets the slow length, and the typical one unless it is set.
func (f *Forecast) describeLengths(typical *model.Prediction) {
	fewRuns := f.Origin == verdict.FromHistory && f.RunsUsed < verdict.FewRuns
	fewGuesses := f.Origin == verdict.FromGuess && f.Guesses < verdict.FewRuns
	f.Wide = f.Rough || fewRuns || fewGuesses
	if f.Typical == 0 {
		f.Typical = typical.Quantile(0.5)
	}
	f.Slow = max(typical.Quantile(slowShare), f.Typical)
	if f.Wide {
		f.Slow = max(f.Slow, 2*f.Typical)
	}
}

// countItems counts the named, seen and assumed items. It gives the first awaited item, preferring one
// that is not assumed, or -1.
func (f *Forecast) countItems(fitted *fitted) (first int) {
	first = -1
	for i := range fitted.Items {
		item := &fitted.Items[i]
		prediction := fitted.current(i).Prediction
		if !item.Awaited || prediction == nil {
			continue
		}
		assumed := fitted.isAssumed(i)
		if first < 0 || (!assumed && fitted.isAssumed(first)) {
			first = i
		}
		if !item.Expected() {
			continue
		}
		if assumed {
			f.Assumed += item.Count
		}
		if item.Item != "" {
			f.Named += item.Count
			if prediction.Seen() {
				f.Seen += item.Count
			}
		}
	}
	return first
}

// markOverdue finds the running items that have passed their slow mark. An item of which something is
// known has a mark of its own.
func (f *Forecast) markOverdue(work *evidence.Work, fitted *fitted) {
	marks := map[*model.Prediction]float64{}
	for i := range fitted.Items {
		item := &fitted.Items[i]
		if !item.Running || !item.Awaited {
			continue
		}
		mark := f.Slow
		plain := item.Item == "" && item.Tags.IsZero() && (item.GuessSeconds == 0 || item.GuessSeconds == work.Guess)
		if !plain || item.CurrentLane() != plan.Own {
			prediction := fitted.current(i).Prediction
			if marks[prediction] == 0 && len(marks) < mostSlowMarks {
				marks[prediction] = prediction.Quantile(slowShare)
			}
			mark = marks[prediction]
		}
		if mark > 0 && item.Elapsed > mark {
			fitted.runs[i].Overdue = true
			f.Overdue += item.Count
			f.SlowMark = cmp.Or(f.SlowMark, mark)
		}
	}
}

// findExtremeRun is for a reader who multiplies the typical length by the work, and gets a very different
// finish. It finds the longest or the shortest run, which shows why.
func (f *Forecast) findExtremeRun(work *evidence.Work, fitted *fitted) {
	waits := work.Kanban != nil || len(work.Plan.Allowances) > 0 || work.Plan.Review > 0
	if f.Origin != verdict.FromHistory || waits {
		return
	}
	waves := max((f.Runs+float64(work.Ahead))/float64(max(f.AtOnce, 1)), 1)
	elapsed := 0.0
	if len(work.Running) > 0 {
		elapsed = work.Running[0]
	}
	shortest := math.Inf(1)
	longest := 0.0
	for _, lane := range fitted.awaitedLanes(anyItem) {
		for _, run := range history.Newest(fitted.Lanes[lane].History.Runs, history.Memory) {
			if run.DurationSeconds > 0 {
				shortest = min(shortest, run.DurationSeconds)
				longest = max(longest, run.DurationSeconds)
			}
		}
	}
	switch {
	case f.Likely > math.Ceil(waves)*f.Typical*farOff && longest > f.Typical*farOff:
		f.Extreme = longest
	case (f.Likely+elapsed)*farOff < waves*f.Typical && shortest*farOff < f.Typical:
		f.Extreme = shortest
	}
}
