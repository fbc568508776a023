package logwatch

import (
	"slices"
	"strings"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

// asCommands spells a list of arguments as a joblog does: if the log has "./run a" and the list has "a"
// and "b", they become "./run a" and "./run b". A list that fits no such pattern stays as it is.
func asCommands(items []core.Item, finished hostabi.Runs) []core.Item {
	if len(items) == 0 || len(finished) == 0 {
		return items
	}
	listed := map[string]bool{}
	for _, item := range items {
		listed[item.Item] = true
	}
	if slices.ContainsFunc(finished, func(run hostabi.Run) bool { return listed[run.Item] }) {
		return items
	}
	for _, item := range items {
		for _, pattern := range patternsOf(finished[0].Item, item.Item) {
			if spelled, fits := spell(items, pattern, finished); fits {
				return spelled
			}
		}
	}
	return items
}

// patternsOf gives the ways to cut a name out of a command: everywhere, or at one place.
func patternsOf(command, name string) [][]string {
	if name == "" || !strings.Contains(command, name) {
		return nil
	}
	parts := strings.Split(command, name)
	patterns := [][]string{parts}
	for i := len(parts) - 1; i > 0 && len(parts) > 2; i-- {
		patterns = append(patterns, []string{strings.Join(parts[:i], name), strings.Join(parts[i:], name)})
	}
	return patterns
}

// spell fits when it accounts for every finished command.
func spell(items []core.Item, pattern []string, finished hostabi.Runs) (spelled []core.Item, fits bool) {
	commands := map[string]bool{}
	for _, item := range items {
		item.Item = strings.Join(pattern, item.Item)
		commands[item.Item] = true
		spelled = append(spelled, item)
	}
	return spelled, !slices.ContainsFunc(finished, func(run hostabi.Run) bool { return !commands[run.Item] })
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
