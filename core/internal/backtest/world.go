package backtest

import (
	"cmp"
	"slices"
	"sort"
	"strconv"

	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

const (
	// askedLane is what a question calls its own lane. Other lanes are numbered, so none can be pooled with it.
	askedLane = "replayed"
	// visibleRuns is how far back a question sees: what a store keeps by default.
	visibleRuns = 2000
	// Other lanes show what they have among the newest runsPerItem runs of an item, for the listed items
	// and those of the lane's newest comparedRuns runs, which show its speed against theirs. Chosen: for a few
	// dozen items they add fewer runs than visibleRuns.
	runsPerItem, comparedRuns = 16, 32
)

// itemRuns finds the runs of an item in every lane.
type itemRuns struct {
	// byItem is in order of end.
	byItem  map[string][]*hostabi.Run
	numbers map[string]string
}

func indexItems(runs hostabi.Runs) itemRuns {
	index := itemRuns{byItem: map[string][]*hostabi.Run{}, numbers: map[string]string{}}
	var named []*hostabi.Run
	for i, run := range runs {
		if run.Item != "" {
			named = append(named, &runs[i])
		}
	}
	slices.SortStableFunc(named, func(a, b *hostabi.Run) int { return cmp.Compare(history.End(*a), history.End(*b)) })
	for _, run := range named {
		index.byItem[run.Item] = append(index.byItem[run.Item], run)
		if index.numbers[run.Lane] == "" {
			index.numbers[run.Lane] = strconv.Itoa(len(index.numbers))
		}
	}
	return index
}

func (index itemRuns) newest(item string, now hostabi.Instant) []*hostabi.Run {
	runs := index.byItem[item]
	ended := sort.Search(len(runs), func(i int) bool { return history.End(*runs[i]) > now })
	return runs[max(ended-runsPerItem, 0):ended]
}

// world is what was known as the run at an index started. It has no runs until one of the lane's own has ended.
func (l *lane) world(at int, listed []request.Item, index itemRuns) request.World {
	now := l.runs[at].StartedAt
	world := request.World{Now: &now, Runs: make(hostabi.Runs, 0, min(at, visibleRuns))}
	for _, run := range l.runs[max(at-visibleRuns, 0):at] {
		if history.End(run) <= now {
			run.Lane = askedLane
			run.ID = ""
			world.Runs = append(world.Runs, run)
		}
	}
	if len(listed) == 0 || len(world.Runs) == 0 {
		return world
	}
	for _, item := range itemsOfInterest(listed, world.Runs) {
		for _, run := range index.newest(item, now) {
			if !l.recordedAs[run.Lane] {
				other := *run
				other.Lane = index.numbers[run.Lane]
				other.ID = ""
				world.Runs = append(world.Runs, other)
			}
		}
	}
	return world
}

// itemsOfInterest names each item once.
func itemsOfInterest(listed []request.Item, own hostabi.Runs) []string {
	var names []string
	seen := map[string]bool{}
	add := func(name string) {
		if !seen[name] {
			seen[name] = true
			names = append(names, name)
		}
	}
	for _, item := range listed {
		add(item.Item)
	}
	for _, run := range own[max(len(own)-comparedRuns, 0):] {
		add(run.Item)
	}
	return names
}
