package portable

import (
	"math"
	"testing"
)

func TestPortableMathMatchesTheLibrary(t *testing.T) {
	for x := -600.0; x < 600; x += 0.37 {
		if got, want := Exp(x), math.Exp(x); math.Abs(got/want-1) > 1e-9 {
			t.Fatalf("Exp(%v) = %v, want %v", x, got, want)
		}
		if got := Log(math.Exp(x)); math.Abs(got-x) > 1e-9 {
			t.Fatalf("Log(Exp(%v)) = %v", x, got)
		}
	}
}

func TestEveryPowerOfTwoOfThePathsIsEvenlySpread(t *testing.T) {
	for key := range uint64(50) {
		for paths := 2; paths <= Paths; paths *= 2 {
			seen := map[int]bool{}
			for path := range paths {
				seen[Stratum(path, key)*paths/Paths] = true
			}
			if len(seen) != paths {
				t.Fatalf("with key %d, %d paths reach %d slices", key, paths, len(seen))
			}
		}
	}
}

// The sum of independent uniform draws has a variance of a twelfth for each.
func TestKeysAreIndependent(t *testing.T) {
	const draws, trials = 24, 200
	for _, paths := range []int{32, Paths} {
		var squares float64
		for trial := range uint64(trials) {
			for path := range paths {
				var sum float64
				for draw := range uint64(draws) {
					sum += Middle(Stratum(path, trial*draws+draw), Paths) - 0.5
				}
				squares += sum * sum
			}
		}
		if ratio := squares / float64(trials*paths) / (draws / 12.0); math.Abs(ratio-1) > 0.07 {
			t.Errorf("over %d paths the variance is %.2f of what it should be", paths, ratio)
		}
	}
}
