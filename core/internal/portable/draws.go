package portable

import "math/bits"

// A random draw is a pure function of a path and a key; there is no generator whose state one draw
// could disturb for the next. These common random numbers mean that adding an item leaves the earlier
// ones as they were, and that asking again gives the same answer.

const (
	// PathBits is how many bits a path's number takes.
	PathBits = 10
	// Paths is the most paths that are simulated. Measured: a quarter as many score about 0.4% worse.
	Paths = 1 << PathBits
)

// Scramble is the SplitMix64 output function.
func Scramble(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Random is the 64 random bits of a key on a path.
func Random(path int, key uint64) uint64 { return Scramble(key<<PathBits | uint64(path)) }

// Stratum gives each path its own slice of a distribution, differently for each key: stratified sampling.
// The first 2, 4, 8, ... paths are evenly spaced too, so a simulation may stop at any power of two.
// Only the high bits are well mixed: scale a stratum, and never take its remainder.
func Stratum(path int, key uint64) int {
	salt := Scramble(key)
	x := uint64(bits.Reverse16(uint16(path)) >> (16 - PathBits))
	// A Laine-Karras permutation: each bit changes only those above it.
	x = (x + salt) * (salt>>10 | 1)
	x ^= x * (salt >> 20 &^ 1)
	x = (x + salt>>30) * (salt>>40 | 1)
	x ^= x * (salt >> 50 &^ 1)
	return int(x % Paths)
}

// Middle is the share at the centre of one of some equal slices.
func Middle(slice, slices int) float64 {
	// Dividing by a power of two compiles to a product, which must not be fused with the caller's sum.
	return float64((float64(slice) + 0.5) / float64(slices))
}

// Uniform takes a share from the lowest 16 bits.
func Uniform(random uint64) float64 { return float64(float64(random&0xffff) / 0x10000) }

// Resample is systematic resampling. It turns weighted values, whose chances sum to one, into some
// equally likely cases, and gives the index of each case's value.
func Resample(values int, chanceOf func(index int) float64, cases int) []int {
	indexes := make([]int, cases)
	index := 0
	cumulative := chanceOf(0)
	for i := range indexes {
		for index < values-1 && cumulative < Middle(i, cases) {
			index++
			cumulative += chanceOf(index)
		}
		indexes[i] = index
	}
	return indexes
}
