package logwatch

import (
	"slices"
	"strings"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

// goTestLane holds the packages of every repository, so its name says nothing about the work.
const goTestLane = "go test"

// splitGoTests takes out the tests that an import put in their packages' lanes. Where the store lacks
// a log's packages, each is made up from its tests, so that an imported log serves as well as a watched one.
func splitGoTests(stored hostabi.Runs) (rest, tests hostabi.Runs) {
	watched := map[string]bool{}
	for _, run := range stored {
		if strings.HasPrefix(run.Batch, "gotest-") && isTestName(run.Item) {
			tests = append(tests, run)
			continue
		}
		rest = append(rest, run)
		watched[run.Batch] = true
	}
	places := map[[2]string]int{}
	for _, test := range tests {
		if watched[test.Batch] {
			continue
		}
		key := [2]string{test.Batch, test.Lane}
		if _, seen := places[key]; !seen {
			places[key] = len(rest)
			rest = append(rest, hostabi.Run{Lane: goTestLane, Item: test.Lane, Batch: test.Batch, StartedAt: test.StartedAt, Success: true})
		}
		cover(&rest[places[key]], test)
	}
	return rest, tests
}

func cover(pkg *hostabi.Run, test hostabi.Run) {
	end := max(endOf(*pkg), endOf(test))
	pkg.StartedAt = min(pkg.StartedAt, test.StartedAt)
	pkg.DurationSeconds = float64(end - pkg.StartedAt)
	pkg.Success = pkg.Success && test.Success
}

func endOf(run hostabi.Run) hostabi.Instant {
	return run.StartedAt + hostabi.Instant(run.DurationSeconds)
}

// countsTests is true when the list or the total is of one package's tests, and not of go test's packages.
func (o Options) countsTests(state core.RunLogState) bool {
	if state.Tests == nil {
		return false
	}
	if len(o.Items) > 0 {
		return !slices.ContainsFunc(o.Items, func(item core.Item) bool { return !isTestName(item.Item) })
	}
	seen := len(state.Tests.Finished) + len(state.Tests.PassedOver) + len(state.Tests.Running)
	if packageEnded := len(state.Running) == 0; packageEnded {
		return o.Total > 1 && seen == o.Total
	}
	return o.Total > 1 && seen > 0 && seen <= o.Total
}

func isTestName(name string) bool {
	return strings.HasPrefix(name, "Test") || strings.HasPrefix(name, "Example") || strings.HasPrefix(name, "Fuzz")
}
