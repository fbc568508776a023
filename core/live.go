package core

import (
	"time"

	"github.com/eta/eta/core/internal/forecast"
	"github.com/eta/eta/core/internal/live"
	"github.com/eta/eta/hostabi"
)

type (
	// LiveStepArgs is a session's state and an event.
	LiveStepArgs = live.Args
	// LiveStepReply is the new state, what it shows, and what the host must do.
	LiveStepReply = live.Reply
	// LiveState is one session. A host stores it as it is.
	LiveState = live.State
	// LiveEvent is something that happened in a session.
	LiveEvent = live.Event
	// LiveEffect is one thing for the host to do.
	LiveEffect = live.Effect
	// Todo is one item of a run's list.
	Todo = live.Todo
	// ModelAsk is a question for the decision model.
	ModelAsk = live.Ask
	// RunEstimateView is what a display needs to count a run down.
	RunEstimateView = live.View
	// BatchView is how far the batch that a view stands for has come.
	BatchView = live.BatchView
	// TodoCount is how far a run is through its todos.
	TodoCount = live.TodoCount
	// RunEstimateSignal is the payload of the run:estimate signal.
	RunEstimateSignal = live.Signal
	// SessionRow is a session and its runs' views.
	SessionRow = live.Row
	// Readout is what a view shows at one moment.
	Readout = live.Readout
)

// LiveStep applies one event to a session. It stores nothing: the host carries out the reply's effects.
func LiveStep(host hostabi.Host, req Request[LiveStepArgs]) (LiveStepReply, error) {
	source, err := open(host, &req)
	if err != nil {
		return LiveStepReply{}, err
	}
	return live.Step(source, req.Args)
}

// EstimateReadout says what a view shows at a moment.
func EstimateReadout(view RunEstimateView, now time.Time) Readout {
	return live.Read(view, float64(now.UnixMilli()))
}

// CountdownRuns picks the runs that a countdown goes by after some work: those that say how long it takes if it passes.
func CountdownRuns(runs hostabi.Runs, now time.Time, worked time.Duration) hostabi.Runs {
	trusted, _ := forecast.NewPast(runs, hostabi.InstantOf(now)).Trusted(worked.Seconds())
	return trusted
}

// FormatEstimate writes milliseconds as a readout does: "45s", "12m", "1h 20m", "24h+".
func FormatEstimate(ms float64) string { return live.Format(ms) }

// ProjectLanes is the prefix of the lanes that a project's live runs are recorded in.
func ProjectLanes(root string) string { return live.ProjectLanes(root) }
