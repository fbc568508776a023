package forecast

// A random draw is a pure function of a path and a key; there is no generator whose state one draw
// could disturb for the next. So adding an item leaves the earlier ones as they were, and asking again
// gives the same answer.

const (
	pathBits = 10
	// paths is how many futures are simulated. Measured: a quarter as many score about 0.4% worse.
	paths = 1 << pathBits
)

// Keys for what is drawn once on a path. The keys below them count attempts.
const (
	keyShift = 1<<40 + iota
	keyReview
	keyRunning
	// keyTick lies beyond every running run's key, and a board's other draws follow it.
	keyTick = 1 << 41
)

// scramble is the SplitMix64 output function.
func scramble(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// stratum shuffles the paths, differently for each key. Giving every path its own slice of a
// distribution covers it far more evenly than independent draws would.
func stratum(path int, key uint64) int {
	const mask = paths - 1
	salt := scramble(key)
	x := (uint64(path) ^ salt) * (salt>>10 | 1) & mask
	x = (x ^ x>>5 ^ salt>>20) * (salt>>30 | 1) & mask
	x = (x ^ x>>4 ^ salt>>40) * (salt>>50 | 1) & mask
	return int(x ^ x>>5)
}

// middle is the share at the centre of one of some equal slices.
func middle(slice, slices int) float64 { return (float64(slice) + 0.5) / float64(slices) }

// uniform takes a share from 16 bits.
func uniform(bits uint64) float64 { return float64(float64(bits&0xffff) / 0x10000) }
