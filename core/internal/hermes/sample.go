package hermes

import (
	"sort"

	"github.com/eta/eta/hostabi"
)

// sampledTasks is how many tasks hermes-eta asks kanban_show about.
const sampledTasks = 6

// Sample picks the tasks whose attempts say most of an assignee: running ones, then by turns the latest
// finished and the latest that were tried and not finished, so that a crash loop shows.
func Sample(tasks []hostabi.Task, assignee string) []string {
	ids := []string{}
	var done, tried []hostabi.Task
	for _, task := range tasks {
		switch {
		case ProfileName(task.Assignee) != ProfileName(assignee):
		case task.Status == "running":
			ids = append(ids, task.ID)
		case task.Status == "done":
			done = append(done, task)
		case task.StartedAt > 0:
			tried = append(tried, task)
		}
	}
	sort.SliceStable(done, func(a, b int) bool { return done[a].CompletedAt > done[b].CompletedAt })
	sort.SliceStable(tried, func(a, b int) bool { return tried[a].StartedAt > tried[b].StartedAt })
	for turn := range sampledTasks {
		for _, list := range [][]hostabi.Task{done, tried} {
			if turn < len(list) {
				ids = append(ids, list[turn].ID)
			}
		}
	}
	return ids[:min(len(ids), sampledTasks)]
}
