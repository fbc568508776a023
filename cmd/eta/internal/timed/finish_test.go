package timed

import (
	"testing"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

func TestARunKeepsItsLengthWhenTheClockStepsBack(t *testing.T) {
	started := time.Unix(1_800_000_000, 0)
	start, view := core.LiveEvent{Lane: "make", At: float64(started.UnixMilli())}, core.RunEstimateView{WaitMs: 10_000}
	if event := finishEvent("ok", time.Minute, start, view, started.Add(time.Minute)); event.Sample != nil {
		t.Errorf("with a steady clock the tracker times the run, but got %+v", event.Sample)
	}
	want := hostabi.Run{Lane: "make", StartedAt: 1_800_000_000 - 3660, DurationSeconds: 50, Success: true, Source: "live"}
	if event := finishEvent("ok", time.Minute, start, view, started.Add(-time.Hour)); event.Sample == nil || *event.Sample != want {
		t.Errorf("got %+v", event.Sample)
	}
}
