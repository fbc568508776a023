package evidence

import "slices"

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

// Children inverts the tasks' Waits.
func Children(tasks []Task) [][]int {
	children := make([][]int, len(tasks))
	for i, task := range tasks {
		for _, parent := range task.Waits {
			children[parent] = append(children[parent], i)
		}
	}
	return children
}

// passHoldsDown holds every task that waits, however indirectly, for a held one. Waiting on a person
// comes first, as that is what a reader can act on.
func passHoldsDown(tasks []Task) {
	children := Children(tasks)
	markCycles(tasks, children)
	for _, onPerson := range []bool{true, false} {
		for origin, held := range tasks {
			if held.Hold == "" || held.Behind != "" || held.Hold.OnPerson() != onPerson {
				continue
			}
			for next := slices.Clone(children[origin]); len(next) > 0; next = next[1:] {
				if child := &tasks[next[0]]; child.Hold == "" {
					child.Hold, child.Behind = held.Hold, held.ID
					next = append(next, children[next[0]]...)
				}
			}
		}
	}
}

// markCycles peels off the tasks with no parent left, then those with no child left. What remains lies
// on a cycle or between two.
func markCycles(tasks []Task, children [][]int) {
	parents := make([][]int, len(tasks))
	for i, task := range tasks {
		parents[i] = task.Waits
	}
	fromTop, fromBottom := peel(parents, children), peel(children, parents)
	for i := range tasks {
		if fromTop[i] > 0 && fromBottom[i] > 0 {
			tasks[i].Hold = Cycle
		}
	}
}

// peel counts, for each task, the links in that remain once every task with none has been removed.
func peel(in, out [][]int) []int {
	left := make([]int, len(in))
	var free []int
	for i, links := range in {
		if left[i] = len(links); left[i] == 0 {
			free = append(free, i)
		}
	}
	for ; len(free) > 0; free = free[1:] {
		for _, next := range out[free[0]] {
			if left[next]--; left[next] == 0 {
				free = append(free, next)
			}
		}
	}
	return left
}
