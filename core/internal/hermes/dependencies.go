package hermes

import (
	"slices"

	"github.com/eta/eta/core/internal/plan"
)

// link finds the open parents of the tasks that wait for theirs. A task that is already ready or running
// does not.
func link(tasks []Task) {
	index := make(map[string]int, len(tasks))
	for i, task := range tasks {
		index[task.ID] = i
	}
	for i := range tasks {
		task := &tasks[i]
		if task.Running || task.Status == "ready" || task.Status == "review" {
			continue
		}
		for _, id := range task.Parents {
			if parent, open := index[id]; open {
				task.Waits = append(task.Waits, parent)
			}
		}
		slices.Sort(task.Waits)
		task.Waits = slices.Compact(task.Waits)
	}
}

func dependencies(tasks []Task) plan.Graph {
	graph := make(plan.Graph, len(tasks))
	for i := range tasks {
		graph[i] = tasks[i].Waits
	}
	return graph
}

// passHoldsDown holds every task that waits, however indirectly, for a held one. Waiting on a person
// comes first, as that is what a reader can act on.
func passHoldsDown(tasks []Task) {
	graph := dependencies(tasks)
	for i, onCycle := range graph.OnCycle() {
		if onCycle {
			tasks[i].Hold = Cycle
		}
	}
	children := graph.Reversed()
	for _, onPerson := range []bool{true, false} {
		for origin, held := range tasks {
			if held.Hold == "" || held.Behind != "" || held.Hold.OnPerson() != onPerson {
				continue
			}
			holdDescendants(tasks, children, origin)
		}
	}
}

// holdDescendants gives a task's hold to those behind it that have none, breadth first.
func holdDescendants(tasks []Task, children plan.Graph, origin int) {
	queue := slices.Clone(children[origin])
	for len(queue) > 0 {
		next := queue[0]
		queue = queue[1:]
		if tasks[next].Hold != "" {
			continue
		}
		tasks[next].Hold = tasks[origin].Hold
		tasks[next].Behind = tasks[origin].ID
		queue = append(queue, children[next]...)
	}
}
