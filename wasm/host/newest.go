package host

import (
	"slices"

	"github.com/eta/eta/hostabi"
)

// withoutUnusedRuns applies a query's Newest for a host that has ignored it, because the module is slow to
// read runs. It does so only where no rule of the core is needed to tell which runs are unused.
func withoutUnusedRuns(query hostabi.RunsQuery, history hostabi.History) hostabi.History {
	ignored := query.Newest > 0 && len(history.Runs) > query.Newest && !history.More
	if !ignored || query.Count || !isOneLaneWithoutRepeats(query, history.Runs) {
		return history
	}
	starts := make([]hostabi.Instant, len(history.Runs))
	for i := range history.Runs {
		starts[i] = history.Runs[i].StartedAt
	}
	slices.Sort(starts)
	from := starts[len(starts)-query.Newest]
	if query.Since != 0 {
		from = min(from, query.Since)
	}
	used := make(hostabi.Runs, 0, query.Newest)
	for _, run := range history.Runs {
		if run.StartedAt >= from {
			used = append(used, run)
		}
	}
	history.More = len(used) < len(history.Runs)
	history.Runs = used
	return history
}

// isOneLaneWithoutRepeats reports whether a query is for all of one lane, and the runs are its own, each once.
func isOneLaneWithoutRepeats(query hostabi.RunsQuery, runs hostabi.Runs) bool {
	if query.Lane == "" || query.Items != nil || query.Batch != "" {
		return false
	}
	seen := map[string]bool{}
	for i := range runs {
		run := &runs[i]
		if run.Lane != query.Lane || seen[run.ID] {
			return false
		}
		if run.ID != "" {
			seen[run.ID] = true
		}
	}
	return true
}
