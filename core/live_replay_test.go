package core_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

type replayed struct{ runs, within, revised, jumped float64 }

// replay plays one run through the tracker, which sees only the runs that had ended when it started.
func (r *replayed) replay(t *testing.T, run hostabi.Run, earlier hostabi.Runs) {
	s := newSession(t)
	for _, past := range earlier {
		if past.StartedAt+hostabi.Instant(past.DurationSeconds) <= run.StartedAt {
			past.StartedAt += hostabi.InstantOf(noon) - run.StartedAt
			s.runs = append(s.runs, past)
		}
	}
	first := s.at(0, core.LiveEvent{Type: "start", Lane: run.Lane}).tick(10).Views[0]
	if !first.Estimated() {
		return
	}
	r.runs++
	if run.DurationSeconds*1000 <= first.HighMs {
		r.within++
		return
	}
	r.revised++
	if len(s.tick(first.HighMs/1000).Readouts) > 0 && s.Readouts[0].LeftMs > 60_000 {
		r.jumped++
	}
}

// The real traces are kept outside the project, beside its checkout. Run with -v for the figures.
func TestAgentRunsEndWithinTheirFirstHighMark(t *testing.T) {
	paths, _ := filepath.Glob("../../shared/traces/agent-*.csv")
	if len(paths) == 0 {
		t.Skip("no traces here")
	}
	var within, revised, jumped float64
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		file, err := core.ParseRuns(nil, core.Request[core.ParseRunsArgs]{
			Args:    core.ParseRunsArgs{Content: string(content)},
			Context: worldAt(noon, "UTC", nil),
		})
		if err != nil {
			t.Fatal(err)
		}
		var r replayed
		for i := 0; i < len(file.Runs); i += int(math.Ceil(float64(len(file.Runs)) / 300)) {
			if run := file.Runs[i]; run.DurationSeconds > 10 {
				r.replay(t, run,
					slices.DeleteFunc(slices.Clone(file.Runs[:i]), func(past hostabi.Run) bool { return past.Lane != run.Lane }))
			}
		}
		t.Logf("%s: %.0f runs, %.1f%% within", filepath.Base(path), r.runs, 100*r.within/r.runs)
		within, revised, jumped = within+r.within/r.runs, revised+r.revised/r.runs, jumped+r.jumped/r.runs
	}
	traces := float64(len(paths))
	t.Logf("mean: %.1f%% within, %.1f%% revised, %.1f%% to over a minute", 100*within/traces, 100*revised/traces, 100*jumped/traces)
	if share := within / traces; share < 0.75 || share > 0.85 {
		t.Errorf("%.3f end within the first high mark", share)
	}
}
