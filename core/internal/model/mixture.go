package model

import "github.com/eta/eta/core/internal/portable"

// The pools that a run may be copied from.
const (
	// lanePool is the lane's runs as they were.
	lanePool = iota
	// adjustedPool is the lane's runs with the effects of their names and tags taken out. A copy gets those
	// of the coming run.
	adjustedPool
	// peerPool is the runs of the same item or, for a run with no name, those with the same tags.
	peerPool
	poolKinds
)

// A copy comes from one of five windows of a pool: its last 1, 4, 16 or 64 runs, or all. In the lane's pool
// it may come from one cycle back instead.
const (
	windows     = 5
	cycleSource = windows
	sources     = windows + 1
)

func windowSize(window int) int {
	if window == windows-1 {
		return memory
	}
	return 1 << (2 * window)
}

// ShortWindows gives the size of each window but the one of all runs.
func ShortWindows() (sizes []int) {
	for window := range windows - 1 {
		sizes = append(sizes, windowSize(window))
	}
	return sizes
}

// weights has a number for each source of each pool.
type weights [poolKinds][sources]float64

// priorWeights shares out the chance of each pool among its windows.
func priorWeights(pools [poolKinds]float64, cycle float64) (prior weights) {
	prior[lanePool][cycleSource] = cycle
	total := cycle
	for kind := range prior {
		for window, share := range [windows]float64{priorLast1, priorLast4, priorLast16, priorLast64, priorAll} {
			prior[kind][window] = float64(pools[kind] * share)
			total += prior[kind][window]
		}
	}
	prior.scale(1 / total)
	return prior
}

func (w *weights) scale(factor float64) {
	for kind := range w {
		for source := range sources {
			w[kind][source] = float64(w[kind][source] * factor)
		}
	}
}

// mixture is the chance that a run is a copy from each window of each pool. A lane whose runs come in
// streaks puts its weight on the short windows, and one whose names mean nothing on the lane's pool.
type mixture struct {
	weights     weights
	exceedances Exceedances
	// nextLag is nil with no cycle, and lags holds its cases.
	nextLag lagBelief
	lags    [lagCases]int32
	// picks is the mixture's inverse distribution function as a table, with an entry for each stratum. It
	// keeps branches that the processor cannot predict out of the inner loop.
	picks [portable.Paths]pick
}

// pick says which run of a pool to copy.
type pick struct {
	kind int32
	// size is the window's. It is zero for a pick from one cycle back.
	size int32
	// depth is how far back in the window, in 65,536ths.
	depth int32
	// novel is what the window adds to the chance of a novel run.
	novel float32
}

func newMixture(w weights) *mixture {
	mix := &mixture{weights: w}
	stratum := 0
	var cumulative float64
	for kind := range w {
		for source, weight := range w[kind] {
			for ; stratum < portable.Paths; stratum++ {
				within := portable.Middle(stratum, portable.Paths) - cumulative
				if within >= weight {
					break
				}
				mix.picks[stratum] = newPick(kind, source, within/weight)
			}
			cumulative += weight
		}
	}
	return mix
}

func newPick(kind, source int, depth float64) pick {
	p := pick{kind: int32(kind), depth: int32(min(depth*0x10000, 0xffff))}
	if source == cycleSource {
		return p
	}
	p.size = int32(windowSize(source))
	if kind != peerPool {
		p.novel = float32(novelOverWindow / float64(p.size))
	}
	return p
}

// chance is that of copying one run of a pool of some runs: the one with lag newer runs after it.
func (m *mixture) chance(kind, lag, runs int) (chance float64) {
	for window, weight := range m.weights[kind][:windows] {
		size := min(windowSize(window), runs)
		if lag < size {
			chance += weight / float64(size)
		}
	}
	if kind == lanePool && lag < len(m.nextLag) {
		chance += float64(m.weights[kind][cycleSource] * float64(m.nextLag[lag]))
	}
	return chance
}

// streakiness is the chance that a run is a copy of one of the lane's last four.
func (m *mixture) streakiness() float64 { return m.weights[lanePool][0] + m.weights[lanePool][1] }
