package live

import (
	"fmt"
	"math"
)

// View is what a display needs to count a run down by itself. Until the run has an estimate, TotalMs,
// HighMs and At are absent.
type View struct {
	RunID     string  `json:"runId"`
	StartedAt float64 `json:"startedAt"`
	Depth     int     `json:"depth"`
	Label     string  `json:"label,omitempty"`
	CallID    string  `json:"callId,omitempty"`
	Lane      string  `json:"lane,omitempty"`
	// Seq is higher in the newer of two views of one run, which no time in them can always show.
	Seq int `json:"seq,omitempty"`

	TotalMs      float64 `json:"totalMs,omitempty"`
	HighMs       float64 `json:"highMs,omitempty"`
	At           float64 `json:"at,omitempty"`
	WaitMs       float64 `json:"waitMs,omitempty"`
	WaitingSince float64 `json:"waitingSince,omitempty"`
	// Problem is a model failure that the next call would meet again. History may still give a timing.
	Problem *Failure `json:"problem,omitempty"`
	// Batch is set when the view stands for a whole batch. The timing is then the batch's.
	Batch *BatchView `json:"batch,omitempty"`
	// Todos is absent for a batch, and for a run that has none. A change of it alone is no signal, and leaves Seq as it is.
	Todos TodoCount `json:"todos,omitzero"`
}

// TodoCount is how far a run is through its todos.
type TodoCount struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

// BatchView is how far a batch has come.
type BatchView struct {
	ID string `json:"id,omitempty"`
	// Done counts the items that have finished, the failed ones too. Total is 0 when nothing shows it.
	Done   int `json:"done"`
	Failed int `json:"failed"`
	Total  int `json:"total"`
	// Share is the part of the expected working time that is done, from 0 to 1.
	Share float64 `json:"share"`
	// Running counts the items that are going, and Items names the few that have run longest.
	Running int      `json:"running"`
	Items   []string `json:"items,omitempty"`
}

// Row is a session in a list of sessions.
type Row struct {
	SessionID    string `json:"sessionId"`
	RunEstimates []View `json:"runEstimates"`
}

// Estimated reports whether the view has a timing.
func (v View) Estimated() bool { return v.TotalMs > 0 }

// Views lists the runs, the session's own first and each after its parent.
func (s *State) Views() []View {
	views := make([]View, len(s.Runs))
	for i, run := range s.Runs {
		view := View{
			RunID: run.RunID, StartedAt: run.StartedAt, Depth: run.Depth, Label: run.Label, CallID: run.CallID, Lane: run.Lane,
			Seq: run.Tracking.Seq, WaitMs: run.UserWait.Ms, WaitingSince: run.UserWait.Since,
		}
		if e := run.Estimate; e != nil {
			view.TotalMs = e.TotalMs
			view.HighMs = e.HighMs
			view.At = e.At
		}
		if failure := run.EstimateFailure; failure != nil && failure.lasts() {
			view.Problem = new(*failure)
		}
		if !run.isBatch() {
			view.Todos = TodoCount{Done: run.Tracking.TodoDone, Total: run.Tracking.TodoTotal}
		}
		s.showBatch(run, &view)
		views[i] = view
	}
	return views
}

// Readout is what a view shows at one moment.
type Readout struct {
	// State is "elapsed" for a working run with no estimate.
	State    string  `json:"state" enum:"live,due,over,paused,elapsed"`
	LeftMs   float64 `json:"leftMs"`
	WorkedMs float64 `json:"workedMs"`
	// Text is "~12m", "24h+", "almost done", "over", or with no estimate the working time.
	Text string `json:"text"`
}

func working(startedAt, waitMs, waitingSince, now float64) float64 {
	if waitingSince > 0 {
		now = waitingSince
	}
	return max(now-startedAt-waitMs, 0)
}

// Read says what a view shows.
func Read(view View, now float64) Readout {
	worked := working(view.StartedAt, view.WaitMs, view.WaitingSince, now)
	out := Readout{WorkedMs: worked, LeftMs: max(view.TotalMs-worked, 0)}
	switch {
	case !view.Estimated():
		out.State = "elapsed"
		out.Text = Format(worked - math.Mod(worked, second))
	case out.LeftMs > day:
		out.State, out.Text = "live", Format(out.LeftMs)
	case out.LeftMs > 0:
		out.State, out.Text = "live", "~"+Format(out.LeftMs)
	case worked <= view.HighMs:
		out.State, out.Text = "due", "almost done"
	default:
		out.State, out.Text = "over", "over"
	}
	if view.WaitingSince > 0 {
		out.State = "paused"
	}
	return out
}

const day = 24 * hour

// Format writes a length as "45s", "12m", "1h 20m", "14h" or "24h+". It never says "0s".
func Format(ms float64) string {
	seconds, minutes := max(math.Ceil(ms/second), 1), math.Round(ms/minute)
	switch {
	case ms > day:
		return "24h+"
	case seconds < 60:
		return fmt.Sprintf("%.0fs", seconds)
	case minutes < 60:
		return fmt.Sprintf("%.0fm", minutes)
	case minutes >= 10*60 || math.Mod(minutes, 60) == 0:
		return fmt.Sprintf("%.0fh", math.Round(minutes/60))
	}
	return fmt.Sprintf("%.0fh %.0fm", math.Floor(minutes/60), math.Mod(minutes, 60))
}
