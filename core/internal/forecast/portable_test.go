package forecast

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

func TestEveryPathGetsItsOwnStratum(t *testing.T) {
	for key := range uint64(50) {
		seen := map[int]bool{}
		for path := range paths {
			seen[stratum(path, key)] = true
		}
		if len(seen) != paths || !seen[0] || !seen[paths-1] {
			t.Fatalf("key %d reaches %d strata", key, len(seen))
		}
	}
}
