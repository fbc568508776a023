package plan

import "slices"

// Graph lists, for each node, the nodes that it waits for.
type Graph [][]int

// Reversed lists, for each node, the nodes that wait for it.
func (g Graph) Reversed() Graph {
	counts := make([]int, len(g))
	edges := 0
	for _, parents := range g {
		edges += len(parents)
		for _, parent := range parents {
			counts[parent]++
		}
	}
	reversed := make(Graph, len(g))
	space := make([]int, edges)
	for node, count := range counts {
		reversed[node] = space[:0:count]
		space = space[count:]
	}
	for node, parents := range g {
		for _, parent := range parents {
			reversed[parent] = append(reversed[parent], node)
		}
	}
	return reversed
}

// Sorted is a topological order, by Kahn's algorithm. It leaves out the nodes on or behind a cycle.
func (g Graph) Sorted() []int {
	waits := make([]int, len(g))
	order := make([]int, 0, len(g))
	for node, parents := range g {
		waits[node] = len(parents)
		if len(parents) == 0 {
			order = append(order, node)
		}
	}
	children := g.Reversed()
	for next := 0; next < len(order); next++ {
		for _, child := range children[order[next]] {
			waits[child]--
			if waits[child] == 0 {
				order = append(order, child)
			}
		}
	}
	return order
}

// OnCycle marks the nodes that lie on a cycle or between two.
func (g Graph) OnCycle() []bool {
	sorted := g.Sorted()
	if len(sorted) == len(g) {
		return make([]bool, len(g))
	}
	onCycle := slices.Repeat([]bool{true}, len(g))
	for _, node := range append(sorted, g.Reversed().Sorted()...) {
		onCycle[node] = false
	}
	return onCycle
}

// Cycle gives the nodes of one cycle, each waiting for the next and the last for the first, or nil.
func (g Graph) Cycle() []int {
	onCycle := g.OnCycle()
	node := slices.Index(onCycle, true)
	if node < 0 {
		return nil
	}
	var walk []int
	visited := make([]bool, len(g))
	for !visited[node] {
		visited[node] = true
		walk = append(walk, node)
		node = g[node][slices.IndexFunc(g[node], func(parent int) bool { return onCycle[parent] })]
	}
	return walk[slices.Index(walk, node):]
}

// Ancestry lists some nodes and all that they wait for.
func (g Graph) Ancestry(nodes []int) []int {
	all := slices.Clone(nodes)
	seen := make([]bool, len(g))
	for _, node := range nodes {
		seen[node] = true
	}
	for next := 0; next < len(all); next++ {
		for _, parent := range g[all[next]] {
			if !seen[parent] {
				seen[parent] = true
				all = append(all, parent)
			}
		}
	}
	return all
}
