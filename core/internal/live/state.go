// Package live tracks a session's running runs: a state and an event go in, and the new state and the
// effects for the host come out. Its JSON names match those of zidane's run estimates, so that a client of
// those can read them. Times are Unix milliseconds and lengths are milliseconds.
package live

import (
	"math"
	"slices"
)

// stateVersion changes only when an older eta would misread a state.
const stateVersion = 1

// State is one session. A host stores it as it is and passes it to the next step.
type State struct {
	Version   int    `json:"version"`
	SessionID string `json:"sessionId"`
	// Runs are those still running, each after its parent.
	Runs []*Run `json:"runs" maxcount:"1000"`
	// Ended remembers the latest ends, so that a start that comes late does not bring a run back.
	Ended []Ended `json:"ended,omitempty" maxcount:"1000"`
	// Note is the host's own, from the latest event that had one.
	Note string `json:"note,omitempty"`
}

// Ended is a run that is over.
type Ended struct {
	RunID string  `json:"runId"`
	At    float64 `json:"at"`

	Opaque Opaque `json:"opaque,omitzero"`
}

// Run is a session's own run or a subagent's.
type Run struct {
	RunID     string  `json:"runId"`
	ParentID  string  `json:"parentId,omitempty"`
	Depth     int     `json:"depth"`
	Label     string  `json:"label,omitempty"`
	CallID    string  `json:"callId,omitempty"`
	Lane      string  `json:"lane"`
	StartedAt float64 `json:"startedAt"`

	Estimate        *Estimate `json:"estimate,omitempty"`
	UserWait        UserWait  `json:"userWait,omitzero"`
	EstimateFailure *Failure  `json:"estimateFailure,omitempty"`

	Tracking Tracking `json:"tracking"`
}

// Estimate is a run's expected working time.
type Estimate struct {
	// TotalMs counts from the run's start. Past HighMs, the 80th percentile, the run is over its estimate.
	TotalMs   float64 `json:"totalMs"`
	HighMs    float64 `json:"highMs"`
	At        float64 `json:"at"`
	Revisions int     `json:"revisions"`
	// InitialMs is the first estimate, or the model's first once it has given one, before Calibration.
	InitialMs      float64 `json:"initialMs"`
	Calibration    float64 `json:"calibration,omitempty"`
	OverrunChecked bool    `json:"overrunChecked,omitempty"`
	Source         string  `json:"source" enum:"history,todos,model"`
}

// UserWait is the time spent waiting for a person: Ms for finished waits, and Since during one.
type UserWait struct {
	Ms    float64 `json:"ms"`
	Since float64 `json:"since,omitempty"`
}

// Failure is a model call that gave no estimate.
type Failure struct {
	At      float64 `json:"at"`
	Reason  string  `json:"reason" enum:"invalid,auth,unsupported,quota,unavailable,timeout,rate_limit,network"`
	Message string  `json:"message"`
}

// Tracking is the tracker's own bookkeeping.
type Tracking struct {
	Project string `json:"project,omitempty"`
	// Kin is the name prefix of a subagent's sibling lanes, whose runs calibrate it. Other runs use their own lane.
	Kin string `json:"kin,omitempty"`
	// Seq counts the changes to the run's view.
	Seq int `json:"seq,omitempty"`
	// SeenAt is the last sign of life of this run or one below it.
	SeenAt float64 `json:"seenAt"`
	// TriggeredAt is when an estimate was last called for, which is the Asks-th time, after AskedMs of work.
	TriggeredAt float64 `json:"triggeredAt,omitempty"`
	Asks        int     `json:"asks,omitempty"`
	AskedMs     float64 `json:"askedMs,omitempty"`
	// Asking is true until the model answers that call.
	Asking  bool    `json:"asking,omitempty"`
	GuessMs float64 `json:"guessMs,omitempty"`

	// Waits are those of this run and the runs below it that may still change. SettledMs covers the
	// earlier ones, the last of which ended at SettledAt.
	Waits     []Wait  `json:"waits,omitempty" maxcount:"1000000"`
	SettledMs float64 `json:"settledMs,omitempty"`
	SettledAt float64 `json:"settledAt,omitempty"`

	Todos       []Todo `json:"todos,omitempty" maxcount:"1000000"`
	TodoDone    int    `json:"todoDone,omitempty"`
	TodoTotal   int    `json:"todoTotal,omitempty"`
	TodoChanged bool   `json:"todoChanged,omitempty"`

	Task        string       `json:"task,omitempty"`
	ToolCalls   int          `json:"toolCalls,omitempty"`
	RecentTools []string     `json:"recentTools,omitempty"`
	Delegations []Delegation `json:"delegations,omitempty"`

	Opaque Opaque `json:"opaque,omitzero"`
}

// Delegation is a call for a subagent that has yet to start.
type Delegation struct {
	AgentType string `json:"agentType"`
	CallID    string `json:"callId,omitempty"`
	Task      string `json:"task,omitempty"`
}

// clone lets a step change a state without touching its caller's.
func (s State) clone() State {
	runs := make([]*Run, 0, len(s.Runs))
	for _, old := range s.Runs {
		if old != nil {
			runs = append(runs, old.clone())
		}
	}
	s.Runs, s.Ended = runs, slices.Clone(s.Ended)
	return s
}

func (r *Run) clone() *Run {
	run := *r
	if run.Estimate != nil {
		run.Estimate = new(*run.Estimate)
	}
	t := &run.Tracking
	t.Waits = slices.Clone(t.Waits)
	t.Todos = slices.Clone(t.Todos)
	t.RecentTools = slices.Clone(t.RecentTools)
	t.Delegations = slices.Clone(t.Delegations)
	return &run
}

func (s *State) find(runID string) *Run {
	if at := slices.IndexFunc(s.Runs, func(run *Run) bool { return run.RunID == runID }); at >= 0 {
		return s.Runs[at]
	}
	return nil
}

// upFrom lists a run and those above it.
func (s *State) upFrom(run *Run) []*Run {
	line := []*Run{run}
	for _, earlier := range slices.Backward(s.Runs[:slices.Index(s.Runs, run)]) {
		if earlier.RunID == line[len(line)-1].ParentID {
			line = append(line, earlier)
		}
	}
	return line
}

// downFrom lists a run and those below it.
func (s *State) downFrom(run *Run) []*Run {
	family, ids := []*Run{run}, map[string]bool{run.RunID: true}
	for _, later := range s.Runs[slices.Index(s.Runs, run)+1:] {
		if ids[later.ParentID] {
			family = append(family, later)
			ids[later.RunID] = true
		}
	}
	return family
}

// damaged reports a negative working time, or a time so large that the sums made from it could overflow.
func (r *Run) damaged() bool {
	const largest = 1e30
	t := r.Tracking
	times := []float64{r.StartedAt, r.UserWait.Ms, r.UserWait.Since, t.SeenAt, t.TriggeredAt, t.AskedMs, t.SettledMs, t.SettledAt}
	for _, wait := range t.Waits {
		times = append(times, wait.From, wait.To)
	}
	if e := r.Estimate; e != nil {
		times = append(times, e.TotalMs, e.HighMs)
	}
	last := r.private().Countdown
	times = append(times, last.WorkedMs, last.StaleMs)
	return last.WorkedMs < 0 || slices.ContainsFunc(times, func(ms float64) bool { return math.Abs(ms) > largest })
}

func (r *Run) worked(now float64) float64 {
	return working(r.StartedAt, r.UserWait.Ms, r.UserWait.Since, now)
}

// keepLast appends to a list that holds only its newest values.
func keepLast[T any](list []T, value T, most int) []T {
	return append(list[max(len(list)+1-most, 0):], value)
}
