// Package runquery answers a query from runs in memory, giving as little as each field allows. It serves
// hosts that have no database, and tests compare the others with it.
package runquery

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/eta/eta/hostabi"
)

// Answer gives what a query asks of some runs, by lane and then by start. It does not change them.
func Answer(query hostabi.RunsQuery, runs hostabi.Runs) hostabi.History {
	selected := hostabi.Runs{}
	selects := Selector(query)
	for i := range runs {
		if selects(&runs[i]) {
			selected = append(selected, runs[i])
		}
	}
	history := hostabi.History{Runs: hostabi.Runs{}}
	if query.NamesOnly || query.Count {
		history.Lanes = summarise(selected, query.Count)
	}
	if query.NamesOnly {
		return history
	}
	history.Runs, history.More = newest(query, selected)
	slices.SortStableFunc(history.Runs, func(a, b hostabi.Run) int { return strings.Compare(a.Lane, b.Lane) })
	if query.PageSize > 0 {
		history.Runs, history.More = firstPage(history.Runs, query.PageSize)
	}
	if query.TimesOnly {
		for i, run := range history.Runs {
			history.Runs[i] = hostabi.Run{
				Lane:            run.Lane,
				StartedAt:       run.StartedAt,
				DurationSeconds: run.DurationSeconds,
				Success:         run.Success,
			}
		}
	}
	return history
}

// Selector tests a run's lane, item, batch and start against a query.
func Selector(query hostabi.RunsQuery) func(*hostabi.Run) bool {
	inLanes := among(query.Lanes)
	inItems := among(query.Items)
	return func(run *hostabi.Run) bool {
		return isNamed(query, run.Lane) && strings.Contains(run.Lane, query.Contains) && inLanes(run.Lane) &&
			(query.After == "" || run.Lane > query.After) &&
			inItems(run.Item) && (query.Batch == "" || run.Batch == query.Batch) &&
			(query.Until == 0 || run.StartedAt <= query.Until)
	}
}

func isNamed(query hostabi.RunsQuery, lane string) bool {
	if query.Lane != "" && query.Prefix == "" {
		return lane == query.Lane
	}
	return strings.HasPrefix(lane, query.Prefix) || query.Lane != "" && lane == query.Lane
}

// among accepts every name when there is no list.
func among(list *[]string) func(name string) bool {
	if list == nil {
		return func(string) bool { return true }
	}
	listed := make(map[string]bool, len(*list))
	for _, name := range *list {
		listed[name] = true
	}
	return func(name string) bool { return listed[name] }
}

func summarise(runs hostabi.Runs, counted bool) (lanes []hostabi.LaneSummary) {
	byName := map[string]*hostabi.LaneSummary{}
	for i := range runs {
		run := &runs[i]
		lane := byName[run.Lane]
		if lane == nil {
			lane = &hostabi.LaneSummary{Lane: run.Lane, LastStartedAt: run.StartedAt}
			byName[run.Lane] = lane
		}
		lane.LastStartedAt = max(lane.LastStartedAt, run.StartedAt)
		if counted {
			lane.Runs++
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		lanes = append(lanes, *byName[name])
	}
	return lanes
}

// newest applies Newest and Since, and sorts by start.
func newest(query hostabi.RunsQuery, runs hostabi.Runs) (kept hostabi.Runs, more bool) {
	slices.SortStableFunc(runs, func(a, b hostabi.Run) int { return cmp.Compare(a.StartedAt, b.StartedAt) })
	if query.Newest == 0 && query.Since == 0 {
		return runs, false
	}
	kept = hostabi.Runs{}
	newer := map[string]int{}
	for _, run := range slices.Backward(runs) {
		group := run.Lane
		if query.Pooled {
			group = ""
		}
		if newer[group] < query.Newest || query.Since != 0 && run.StartedAt >= query.Since {
			kept = append(kept, run)
		}
		newer[group]++
	}
	slices.Reverse(kept)
	return kept, query.Newest > 0 && len(kept) < len(runs)
}

func firstPage(runs hostabi.Runs, size int) (page hostabi.Runs, more bool) {
	end := min(size, len(runs))
	for end < len(runs) && runs[end].Lane == runs[end-1].Lane {
		end++
	}
	return runs[:end], end < len(runs)
}
