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
	*q = append(*q, ranked[T]{})
	q.siftUp(len(*q)-1, ranked[T]{rank, value})
}

// siftUp puts an entry in a hole or above it.
func (q *Queue[T]) siftUp(hole int, entry ranked[T]) {
	heap := *q
	for hole > 0 && heap[(hole-1)/2].rank > entry.rank {
		heap[hole] = heap[(hole-1)/2]
		hole = (hole - 1) / 2
	}
	heap[hole] = entry
}

// Pop removes the lowest. As in bottom-up heapsort the hole first sinks to a leaf, which takes no
// branch that is hard to predict.
func (q *Queue[T]) Pop() (rank float64, value T) {
	heap := *q
	first := heap[0]
	last := len(heap) - 1
	hole := 0
	for child := 1; child < last; child = 2*hole + 1 {
		right := 0
		if heap[child+1].rank < heap[child].rank {
			right = 1
		}
		heap[hole] = heap[child+right]
		hole = child + right
	}
	q.siftUp(hole, heap[last])
	*q = heap[:last]
	return first.rank, first.value
}
