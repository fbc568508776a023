// Package precedent learns a batch under way from its lane's earlier batches: which items are still to
// come, what waits for what, how long an item waits to start, and how many go at once. It says nothing
// about how long an item runs. docs/method.md#batches gives the rules.
//
// Batches are of two kinds. In a pool, runs wait for a worker, as tests do. In a pipeline, they wait for
// each other, as CI jobs do. A batch's width is the most runs that went at once, and its age is how many
// earlier batches are newer.
package precedent

import (
	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/hostabi"
)

// Underway is what is known of a batch that has not ended.
type Underway struct {
	Now hostabi.Instant
	// Runs are the lane's, by start.
	Runs   []hostabi.Run
	Batch  string
	Listed []Listed
	// Complete says that the caller has counted what is left, so nothing is added.
	Complete bool
	// Unlisted is how many items that count has beyond the listed ones.
	Unlisted int
	// Watched says that every running item is listed, even if there is none.
	Watched bool
	// Followed says that the batch is known to go on, so that a long silence means slow runs and not a stop.
	Followed bool
	// Workers is 0 unless the caller gave it.
	Workers int
	// Slowdown is how many times longer than before this batch's items may run. Less than 1 counts as 1.
	Slowdown float64
}

// Listed is an item that the caller knows to be left. Its name may be empty.
type Listed struct {
	Item    string
	Running bool
	// Elapsed is the seconds that a running item has run.
	Elapsed float64
	// Blank says that nothing else is known of the item, so that it may be given a name.
	Blank bool
}

// Outlook is the rest of a batch.
type Outlook struct {
	// Items are the listed ones, in their order, then those still to come, in the order in which they start.
	Items   []Item
	Workers int
	// WidthSoFar is the most runs of this batch that have gone at once.
	WidthSoFar int
	// Earlier counts the earlier batches that the outlook rests on.
	Earlier int
	// Finished counts the runs of this batch that have ended.
	Finished int
	// Unseen has, for each worker of a pool that is not watched, the seconds since it came free, longest first.
	Unseen []float64
}

// Item is Count alike pieces of work.
type Item struct {
	Name  string
	Tags  hostabi.Tags
	Count int
	// After are the indexes in Outlook.Items of the items that must end first. They form no cycle.
	After []int
	// Scenarios are equally likely. They are nil or as many for every item, and a simulated
	// path follows the same one for all items.
	Scenarios []plan.Scenario
}
