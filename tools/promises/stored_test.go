package promises_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native"
)

const now = "--now=2026-12-11T15:05:00Z"

// pausedEstimates is the estimate that each home stored for its paused run, in milliseconds.
var pausedEstimates = map[string]int64{"0.1.0": 371081, "0.2.0-dev": 411205}

// TestReleasedHomesOpenWhole works on copies. Each home has the same settings and paused run, and lists
// its runs in runs.jsonl.
func TestReleasedHomesOpenWhole(t *testing.T) {
	homes := must(filepath.Glob(released + "/homes/*"))
	if len(homes) == 0 {
		t.Fatal("no kept home")
	}
	for _, kept := range homes {
		t.Run(filepath.Base(kept), func(t *testing.T) {
			home := copyOfHome(t, kept)
			want := runsIn(t, string(must(os.ReadFile(filepath.Join(home, "runs.jsonl")))))
			if got := runsIn(t, eta(home, "export", "--json")); len(got) == 0 || !slices.Equal(got, want) {
				t.Errorf("read %d runs, which are not the %d stored", len(got), len(want))
			}
			eta(home, "record", "zz", "1m", now) // a write is what migrates a store
			if got := runsIn(t, eta(home, "export", "--json")); len(got) != len(want)+1 || !slices.Equal(got[:len(want)], want) {
				t.Errorf("a write changed the stored runs: %d after %d", len(got), len(want))
			}
			checkNamesAreAdded(t, home, want[0])
			if got := eta(home, "config", "timezone") + eta(home, "config", "keep_runs"); got != "Europe/Dublin\n500\n" {
				t.Errorf("settings: %q", got)
			}
			paused := liveRun(t, home, "Chapter")
			if want := pausedEstimates[filepath.Base(kept)]; int64(paused.TotalMs) != want || paused.WaitingSince == 0 {
				t.Errorf("the paused run: %+v", paused)
			}
		})
	}
}

// TestKeptBatchAndUsageCarryOn covers the files that the first release did not write.
func TestKeptBatchAndUsageCarryOn(t *testing.T) {
	home := copyOfHome(t, released+"/homes/0.2.0-dev")
	batch := liveRun(t, home, "Wednesday")
	eta(home, "live", "item", batch.RunID, "finale", "--took", "1m", now)
	if got := liveRun(t, home, "Wednesday").Batch; got == nil || got.ID != "wednesday" || got.Done != 2 || got.Total != 3 {
		t.Errorf("the declared batch after a second item: %+v", got)
	}

	t.Setenv("ETA_HOME", home)
	t.Setenv("HERMES_HOME", "")
	host := must(native.Open(native.Options{}))
	history := must(host.Runs(hostabi.RunsQuery{Lane: "review"}))
	if len(history.Runs) != 1 || history.Runs[0].DurationSeconds != 180 {
		t.Errorf("the run that was pending: %+v", history.Runs)
	}
	if len(history.Usage) != 2 || history.Usage[0].UsedPercent+history.Usage[1].UsedPercent != 20+35 {
		t.Errorf("usage readings: %+v", history.Usage)
	}
}

func copyOfHome(t *testing.T, kept string) string {
	home := t.TempDir()
	if err := os.CopyFS(home, os.DirFS(kept)); err != nil {
		t.Fatal(err)
	}
	return home
}

func liveRun(t *testing.T, home, label string) core.RunEstimateView {
	t.Helper()
	var sessions []core.SessionRow
	decode(t, eta(home, "live", "list", "--json", now), &sessions)
	for _, session := range sessions {
		if run := session.RunEstimates[0]; run.Label == label {
			return run
		}
	}
	t.Fatalf("no run %q in %+v", label, sessions)
	return core.RunEstimateView{}
}

// checkNamesAreAdded imports a stored run again, now with an item.
func checkNamesAreAdded(t *testing.T, home string, run hostabi.Run) {
	before := runsIn(t, eta(home, "export", "--json"))
	run.Item = "invented"
	var lines bytes.Buffer
	file := filepath.Join(home, "named.jsonl")
	if err := errors.Join(core.WriteRunsJSONLines(&lines, hostabi.Runs{run}), os.WriteFile(file, lines.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	eta(home, "import", file)
	if got := runsIn(t, eta(home, "export", "--json")); got[0] != run || !slices.Equal(got[1:], before[1:]) {
		t.Errorf("after adding an item: %+v", got)
	}
	// Format 1 is the newest that the first release opens.
	const userVersionAt = 60
	header := must(os.ReadFile(filepath.Join(home, "data.db")))
	if !bytes.HasPrefix(header[userVersionAt:], []byte{0, 0, 0, 1}) {
		t.Error("earlier releases would refuse the store")
	}
}

func runsIn(t *testing.T, lines string) (runs hostabi.Runs) {
	decode(t, "["+strings.ReplaceAll(strings.TrimSpace(lines), "\n", ",")+"]", &runs)
	return runs
}

func decode(t *testing.T, text string, into any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), into); err != nil {
		t.Fatal(err)
	}
}
