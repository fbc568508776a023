package scene

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// A run cannot be much shorter than its script, but a busy machine makes it longer.
const (
	earlySeconds = 0.5
	lateSeconds  = 3.5
)

// Run is what a script should leave in the store.
type Run struct {
	// Lane leaves out the project: "session" or "subagent/TYPE".
	Lane    string  `json:"lane"`
	Seconds float64 `json:"seconds"`
	Failed  bool    `json:"failed,omitempty"`
	// Model, if set, is the tag that the run must have.
	Model string `json:"model,omitempty"`
	// Late, if set, is how many seconds longer the run may be, for a script of many steps.
	Late float64 `json:"late,omitempty"`
}

// Check is what must hold at one point of a scene.
type Check struct {
	// Stored are all the runs since the scene began, in any order.
	Stored []Run `json:"stored"`
	// Running counts the turns and subagents that have a countdown.
	Running int `json:"running"`
}

// Verify compares the check with what eta prints for some arguments. It returns the stored runs.
func (c Check) Verify(eta func(args ...string) string) ([]Run, error) {
	listed := eta("watch", "--json")
	var sessions []struct{ RunEstimates []json.RawMessage }
	if err := json.Unmarshal([]byte(listed), &sessions); err != nil {
		return nil, fmt.Errorf("%w in %s", err, listed)
	}
	running := 0
	for _, session := range sessions {
		running += len(session.RunEstimates)
	}
	stored, err := parseRuns(eta("export", "--json"))
	switch {
	case err != nil:
		return nil, err
	case !pairUp(c.Stored, stored):
		return stored, fmt.Errorf("stored %v, want %v", stored, c.Stored)
	case running != c.Running:
		return stored, fmt.Errorf("%d running, want %d: %s", running, c.Running, listed)
	}
	return stored, nil
}

func parseRuns(exported string) ([]Run, error) {
	var runs []Run
	for line := range strings.Lines(exported) {
		var run struct {
			Lane    string
			Seconds float64 `json:"duration_seconds"`
			Success bool
			Tags    struct{ Model string }
		}
		if err := json.Unmarshal([]byte(line), &run); err != nil {
			return nil, fmt.Errorf("%w in %s", err, line)
		}
		project, lane, _ := strings.Cut(run.Lane, "/")
		if !strings.HasPrefix(project, "shop") {
			lane = run.Lane
		}
		runs = append(runs, Run{Lane: lane, Seconds: run.Seconds, Failed: !run.Success, Model: run.Tags.Model})
	}
	return runs, nil
}

// pairUp reports whether each wanted run can be given a stored run of its own, with none left over.
func pairUp(wanted, stored []Run) bool {
	if len(wanted) != len(stored) {
		return false
	}
	for i, run := range stored {
		if wanted[0].accepts(run) && pairUp(wanted[1:], slices.Concat(stored[:i], stored[i+1:])) {
			return true
		}
	}
	return len(wanted) == 0
}

func (r Run) accepts(stored Run) bool {
	over := stored.Seconds - r.Seconds
	return r.Lane == stored.Lane && r.Failed == stored.Failed && (r.Model == "" || r.Model == stored.Model) &&
		over >= -earlySeconds && over <= cmp.Or(r.Late, lateSeconds)
}

func (r Run) String() string {
	outcome := "ok"
	if r.Failed {
		outcome = "failed"
	}
	return "(" + strings.TrimSpace(fmt.Sprintf("%s %.1fs %s %s", r.Lane, r.Seconds, outcome, r.Model)) + ")"
}
