package sim

// Queue is a binary heap that gives the lowest rank first. container/heap's interface calls would
// double the cost of a simulation.
type Queue[T any] []ranked[T]

type ranked[T any] struct {
	rank  float64
	value T
}

// Push adds a value.
func (q *Queue[T]) Push(rank float64, value T) {
	heap := append(*q, ranked[T]{})
	at := len(heap) - 1
	for ; at > 0 && heap[(at-1)/2].rank > rank; at = (at - 1) / 2 {
		heap[at] = heap[(at-1)/2]
	}
	heap[at], *q = ranked[T]{rank, value}, heap
}

// Pop removes the lowest.
func (q *Queue[T]) Pop() (rank float64, value T) {
	heap := *q
	first, last, size := heap[0], heap[len(heap)-1], len(heap)-1
	at := 0
	for child := 1; child < size; child = 2*at + 1 {
		if child+1 < size && heap[child+1].rank < heap[child].rank {
			child++
		}
		if last.rank <= heap[child].rank {
			break
		}
		heap[at], at = heap[child], child
	}
	heap[at], *q = last, heap[:size]
	return first.rank, first.value
}
