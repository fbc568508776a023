package forecast

import (
	"cmp"
	"slices"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/model"
	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/core/internal/verdict"
)

// assumption is what a run is taken to be like when its lane gives it no length.
type assumption struct {
	origin verdict.Origin
	// history is nil when there is nothing to go on.
	history *model.History
	// others are the runs of other lanes that it rests on.
	others history.Summary
}

func assume(work *evidence.Work) assumption {
	past := &model.History{SuccessRate: work.SuccessRate, Rough: true}
	others := history.Summarise(history.Newest(work.Others, history.Memory))
	guessed := slices.IndexFunc(work.Plan.Items, func(item plan.Item) bool { return item.GuessSeconds > 0 })
	switch {
	case len(work.Running) > 0 && work.Running[0] >= minElapsed:
		// A run seen at a random moment is as likely to be in its first half as in its second.
		past.Length = 2 * work.Running[0]
		return assumption{origin: verdict.FromElapsed, history: past}
	case others.Typical > 0:
		past.Length = others.Typical
		past.SuccessRate = cmp.Or(past.SuccessRate, new(max(others.Rate(), history.LowestRate)))
		return assumption{origin: verdict.FromOtherLanes, history: past, others: others}
	case guessed >= 0:
		past.Length = work.Plan.Items[guessed].GuessSeconds
		return assumption{origin: verdict.FromGuess, history: past}
	}
	return assumption{}
}
