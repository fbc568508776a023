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
