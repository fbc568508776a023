package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/eta/eta/core/internal/forecast"
	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/core/internal/verdict"
)

// ItemTiming is an item with its likely start and end, in seconds from now.
type ItemTiming struct {
	// Item is empty for one with no name.
	Item string `json:"item"`
	Lane string `json:"lane"`
	// Count is there when the entry spans several alike items, from the first start to the last end.
	Count        int     `json:"count,omitempty"`
	Running      bool    `json:"running"`
	StartSeconds float64 `json:"start_seconds"`
	EndSeconds   float64 `json:"end_seconds"`
}

func (e estimate) timeline() (timings []ItemTiming) {
	for i, timing := range e.Timeline {
		if !timing.Expected {
			continue
		}
		item := &e.work.Plan.Items[i]
		entry := ItemTiming{
			Item:         cmp.Or(item.Item, item.Label),
			Lane:         e.work.Plan.Lanes[item.CurrentLane()].Name,
			Running:      item.Running,
			StartSeconds: seconds(timing.Start),
			EndSeconds:   seconds(timing.End),
		}
		if item.Count > 1 {
			entry.Count = item.Count
		}
		timings = append(timings, entry)
	}
	return timings
}

func (e estimate) chain() (names []string) {
	for _, i := range e.Chain {
		names = append(names, e.work.Plan.Items[i].Item)
	}
	return names
}

// decider names the item or the chain that decides the finish.
func (e estimate) decider() string {
	const mostLinks = 5
	names := e.chain()
	switch {
	case len(names) == 0 || e.work.Items == 1:
		return ""
	case len(names) == 1 && e.Seen == 0 && isPlain(&e.work.Plan.Items[e.Chain[0]]):
		return "" // with nothing to tell it from the others, it decides by chance or by coming last
	case len(names) == 1 && names[0] == e.work.MisspeltItem:
		return ""
	case len(names) == 1:
		return quoted(names[0]) + " does most to decide the finish."
	case len(names) <= mostLinks:
		return "The chain " + strings.Join(quotedAll(names), ", then ") + " decides the finish."
	}
	return fmt.Sprintf("A chain of %s, from %s to %s, decides the finish.",
		count(len(names), "item"), quoted(names[0]), quoted(names[len(names)-1]))
}

func isPlain(item *plan.Item) bool {
	return !item.Running && item.Tags.IsZero() && item.GuessSeconds == 0 && item.Lane == plan.Own
}

func (e estimate) unknownBatch() string {
	batch := e.work.Batch
	if e.work.Name == "" {
		return "No lane has a run of batch " + quoted(batch.ID) + ". Check its name, or say which lane it will run in."
	}
	words := "No run of batch " + quoted(batch.ID) + " is recorded in this lane, and"
	if batch.Finished > 0 {
		words = "Batch " + quoted(batch.ID) + " has " + count(batch.Finished, "finished run") + ", but"
	}
	return words + " no earlier batch shows what is still to come. List the items that are left, or count them."
}

func (e estimate) noteItems(noted *Noted) {
	work := e.work
	e.noteBatch(noted)
	if e.Refusal != 0 {
		return
	}
	if e.Method == forecast.Formula {
		if work.Listed || work.Batch != nil || work.Timeline || e.hasUsageWindow() {
			noted.note("items_counted", "The formula only counts the items. It ignores their names, tags, lanes, guesses and order, "+
				"the shape of a batch and usage limits, and gives no timeline.")
		}
		return
	}
	if work.MisspeltItem != "" {
		noted.note("unknown_item", "Item %s has no run to go by.%s", quoted(work.MisspeltItem), didYouMean(work.MeantItem))
	}
	if lanes := work.EmptyLanes; len(lanes) > 0 {
		noted.note("item_lane_empty", "These lanes have no finished run, so their items go by the rest of the work: %s.",
			firstFew(quotedAll(lanes)))
	}
	if e.Assumed > 0 {
		noted.note("length_assumed", "Nothing shows the length of %s, so %s taken to be like other work.",
			count(e.Assumed, "item"), agree(e.Assumed, "it is", "they are"))
	}
	if work.Ordered && !work.Asked.Lanes && work.Plan.Workers == 1 && work.Batch == nil && work.Kanban == nil {
		noted.note("one_at_a_time", "The items are taken to run one at a time. Say how many can go at once if it is more.")
	}
	if batch := work.Batch; batch != nil && batch.Earlier == 0 {
		noted.note("no_earlier_batch", "No earlier batch is like this one, so the range covers only the items that were given.")
	}
}

// noteBatch says when a batch is taken to be new or over, since a mistyped name or a stopped batch looks the same.
func (e estimate) noteBatch(noted *Noted) {
	work := e.work
	batch := work.Batch
	switch {
	case batch == nil || batch.Earlier == 0:
	case batch.Finished == 0 && e.Refusal == 0 && len(work.Running) == 0:
		noted.note("batch_not_begun", "No run of batch %s is recorded in this lane, so it is taken to start now.", quoted(batch.ID))
	case batch.Finished > 0 && e.Refusal == verdict.NothingLeft:
		noted.note("batch_over", "Batch %s has %s, and earlier batches show no more to come by now. "+
			"If it is still going, list the items that are running or left.", quoted(batch.ID), count(batch.Finished, "finished run"))
	}
}

func (e estimate) hasUsageWindow() bool {
	return slices.ContainsFunc(e.work.Plan.Allowances, func(a plan.Allowance) bool { return a.Limit == plan.UsageWindow })
}
