package timed

import (
	"testing"
	"time"

	"github.com/eta/eta/core"
)

func TestAChanceEndsWithItsCountdown(t *testing.T) {
	known := knowledge{view: core.RunEstimateView{TotalMs: 2000, HighMs: 3000}, odds: odds{chance: new(0.995)}}
	if known.chance(time.Unix(1, 0)) == nil {
		t.Error("a run that is on time has no chance")
	}
	if chance := known.chance(time.Unix(50, 0)); chance != nil {
		t.Errorf("a run far past its usual length has a chance of %v", *chance)
	}
}
