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
			checkNamesAreAdded(t, home, want[0])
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
