package timed

import (
	"testing"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

func TestARunKeepsItsLengthWhenTheClockStepsBack(t *testing.T) {
	started := time.Unix(1_800_000_000, 0)
	start := core.LiveEvent{SessionID: "run-a", Lane: "make", At: float64(started.UnixMilli())}
	end := ending{outcome: "ok", at: started.Add(-time.Hour), took: time.Minute, suspended: 10 * time.Second}
	want := hostabi.Run{
		Lane: "make", StartedAt: 1_800_000_000 - 3660, DurationSeconds: 50, Success: true,
		Source: "live", ID: "run-a", GuessSeconds: 45,
	}
	if got := end.sample(start, 45_000); got == nil || *got != want {
		t.Errorf("got %+v", got)
	}
}
