// Package plan describes work that is left: its items, the workers that take them and the calendar that
// says when a run may start. Every question becomes a plan. All times are seconds from now.
package plan

import "github.com/eta/eta/core/internal/model"

// Own is the index of the lane and of the pool that the question is about.
const Own = 0

// Plan is all that a simulation plays.
type Plan struct {
	Items []Item
	Lanes []Lane
	// A run needs one of the plan's Workers and one of its pool's. Zero is no limit for either.
	Workers int
	Pools   []int
	// Groups share no pool.
	Groups []Group
	Calendar
	Handover Handover
	// WidthSoFar is the most runs of this work that have gone at once before now.
	WidthSoFar int
	// Review is the typical length of a step that follows the last run.
	Review float64
	// Checkpoint, unless nil, is called between the steps of a forecast. It does not return once the caller has left.
	Checkpoint func()
}

// Group is some pools that together have no more than Workers runs going.
type Group struct {
	Workers int
	Pools   []int
}

// Handover is the time that a worker stands idle between two runs.
type Handover struct {
	Seconds float64
	// RelativeError is the standard error of Seconds, as a share of it. Each path draws its own length.
	RelativeError float64
}

// New is a plan with no items, whose own lane goes by a history.
func New(name string, history *model.History) Plan {
	return Plan{Lanes: []Lane{{Name: name, History: history, Pool: Own}}, Pools: []int{0}}
}

// Add appends an item and gives its index.
func (p *Plan) Add(item Item) int {
	p.Items = append(p.Items, item)
	return len(p.Items) - 1
}

// Lane is a kind of run. Lanes may share a history, a pool or both.
type Lane struct {
	Name    string
	History *model.History
	Pool    int
}

// Item is Count alike pieces of work. With a Count of zero it only passes its dependencies on.
type Item struct {
	model.Evidence
	// Label is what to call an item whose name is no evidence, such as an id.
	Label string
	Lane  int
	Count int
	// Of the items that could start, the one with the highest Priority does, and of equals the first.
	Priority int
	// After indexes the items that must end first. They form no cycle.
	After []int
	// A Running item has started, so it waits for nothing. Its runs have lasted Elapsed seconds.
	Running bool
	Elapsed float64
	// Inferred says that nobody reported the item as running.
	Inferred bool
	// NameAssumed says that the item was only counted, and took the name of the one likeliest to come next.
	NameAssumed bool
	// Awaited items count toward the finish. The others only take up workers or come before those.
	Awaited bool

	// A Retried item is run again when it fails.
	Retried bool
	// FailureLimit, unless zero, is the number of failures at which a person must step in. The item is
	// played on as if one did at once, unless it is Hopeless: then every run fails and it stops there.
	FailureLimit int
	Hopeless     bool

	// FollowUp is nil for an item that ends with its run. Only an item with a Count of one has one.
	FollowUp *FollowUp
	// Scenarios are equally likely. An item has none or as many as every other that has any, and a path
	// follows the same one for all.
	Scenarios []Scenario
}

// FollowUp is a second run, such as a check of the first, that may send the item back to be run again.
type FollowUp struct {
	Lane int
	// Chance is that of a successful run being followed up. One that was sent back always is.
	Chance, SendBack float64
	// Reached says that the item is at its follow-up now.
	Reached bool
}

// Scenario is one way in which an item may turn out.
type Scenario struct {
	// An Absent item takes no time and no worker, but still passes its dependencies on.
	Absent bool
	// Delay is the wait between the item's being ready and its being able to start. It holds no worker.
	Delay float64
	// Elapsed, unless zero, is how long the item has already run. It then needs no start.
	Elapsed float64
}

// CurrentLane is the lane of the run that the item is at.
func (item *Item) CurrentLane() int {
	if item.FollowUp != nil && item.FollowUp.Reached {
		return item.FollowUp.Lane
	}
	return item.Lane
}

// Chance is the share of the scenarios in which the item has to run.
func (item *Item) Chance() float64 {
	if item.Count == 0 {
		return 0
	}
	if item.Running || len(item.Scenarios) == 0 {
		return 1
	}
	present := 0
	for _, scenario := range item.Scenarios {
		if !scenario.Absent {
			present++
		}
	}
	return float64(present) / float64(len(item.Scenarios))
}

// Expected reports whether the item is awaited and at least as likely to run as not.
func (item *Item) Expected() bool { return item.Awaited && item.Chance() >= 0.5 }

// Dependencies gives each item's After.
func (p *Plan) Dependencies() Graph {
	graph := make(Graph, len(p.Items))
	for i := range p.Items {
		graph[i] = p.Items[i].After
	}
	return graph
}
