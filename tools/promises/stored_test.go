package promises_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

// TestReleasedHomesOpenWhole works on copies. Each home has the same settings and paused run, and lists
// its runs in runs.jsonl.
func TestReleasedHomesOpenWhole(t *testing.T) {
	const now = "--now=2026-12-11T15:05:00Z"
	homes := must(filepath.Glob(released + "/homes/*"))
	if len(homes) == 0 {
		t.Fatal("no kept home")
	}
	for _, kept := range homes {
		t.Run(filepath.Base(kept), func(t *testing.T) {
			home := t.TempDir()
			if err := os.CopyFS(home, os.DirFS(kept)); err != nil {
				t.Fatal(err)
			}
			want := runsIn(t, string(must(os.ReadFile(filepath.Join(home, "runs.jsonl")))))
			if got := runsIn(t, eta(home, "export", "--json")); len(got) == 0 || !slices.Equal(got, want) {
				t.Errorf("read %d runs, which are not the %d stored", len(got), len(want))
			}
			eta(home, "record", "zz", "1m", now) // a write is what migrates a store
			if got := runsIn(t, eta(home, "export", "--json")); len(got) != len(want)+1 || !slices.Equal(got[:len(want)], want) {
				t.Errorf("a write changed the stored runs: %d after %d", len(got), len(want))
			}
			if got := eta(home, "config", "timezone") + eta(home, "config", "keep_runs"); got != "Europe/Dublin\n500\n" {
				t.Errorf("settings: %q", got)
			}
			var sessions []core.SessionRow
			decode(t, eta(home, "live", "list", "--json", now), &sessions)
			if len(sessions) != 1 || sessions[0].RunEstimates[0].TotalMs != 371081 || sessions[0].RunEstimates[0].WaitingSince == 0 {
				t.Errorf("sessions: %+v", sessions)
			}
		})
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
