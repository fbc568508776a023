package hermes

import (
	"cmp"
	"strings"
	"time"

	"github.com/eta/eta/cmd/eta/internal/agents"
	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

// childEvents follows a child from its making, through its own turn, to Hermes's report on its batch.
func (h hook) childEvents(state core.LiveState) []core.LiveEvent {
	view, running := findView(state.Views(), h.runID())
	switch {
	case h.Name == subagentStart && h.Root == "":
		return []core.LiveEvent{h.childStart()}
	case h.Name == subagentStart:
		// The parent waits until its delegate_task returns, which for a child in the background is at once.
		return []core.LiveEvent{h.childStart(), {Type: "idle", RunID: hermesID(h.Session)}}
	case h.Name == turnStart && running: // it may have waited for a slot
		start := h.childStart()
		start.Restart = true
		return []core.LiveEvent{start}
	case h.Name == turnStart: // it was asked to try again
		return []core.LiveEvent{{Type: "reopen"}}
	case h.Name == turnEnd && running:
		return []core.LiveEvent{h.childEnd(view)}
	case h.Name == subagentStop && !running && h.Root != "" && h.Child.Milliseconds == "0":
		return nil // Hermes did not time it, so the record made at its own end stands
	case h.Name == subagentStop:
		// Hermes's report replaces the record made at the child's own end: only it tells a timeout from an interruption.
		return []core.LiveEvent{{Type: "reopen", Waited: true}, h.childStop(state)}
	}
	return nil
}

func (h hook) childStart() core.LiveEvent {
	run, _ := core.SubagentRun(h.Child.Role, "", 0, time.Time{})
	_, role, _ := strings.Cut(run.Lane, ":")
	return core.LiveEvent{
		Type: "start", ParentID: hermesID(h.Session), Lane: run.Lane, Label: role,
		Task: cmp.Or(h.Child.Goal, h.Prompt), Tags: agents.ModelTag(h.Model), Background: h.Root != "",
	}
}

func (h hook) childEnd(view core.RunEstimateView) core.LiveEvent {
	status := map[string]string{"ok": "completed", "failed": "failed"}[h.Outcome]
	ended := time.UnixMilli(int64(h.At))
	finish := h.childFinish(status, core.EstimateReadout(view, ended).WorkedMs, view.StartedAt)
	finish.Provisional = true
	return finish
}

// childStop takes Hermes's own duration, less the child's waits for a person.
func (h hook) childStop(state core.LiveState) core.LiveEvent {
	milliseconds, err := h.Child.Milliseconds.Float64()
	if err != nil {
		milliseconds = 0
	}
	ended := h.At
	for _, own := range state.Ended {
		if h.Root != "" && own.RunID == h.runID() && own.At <= h.At {
			ended = own.At
		}
	}
	if _, running := findView(state.Views(), h.runID()); running {
		ended = h.At
	}
	return h.childFinish(h.Child.Status, milliseconds-h.waitedMs(state), ended-milliseconds)
}

// waitedMs looks at the child as a reopen would leave it, since it has usually ended by now.
func (h hook) waitedMs(state core.LiveState) float64 {
	if h.Root == "" {
		return 0
	}
	reopen := core.LiveEvent{Type: "reopen", SessionID: h.sessionID(), RunID: h.runID()}
	request := core.Request[core.LiveStepArgs]{Args: core.LiveStepArgs{State: &state, Event: &reopen}}
	request.World = &core.World{Now: new(hostabi.InstantOf(time.UnixMilli(int64(h.At))))}
	reply, _ := core.LiveStep(nil, request) // a state that is refused has no views
	view, _ := findView(reply.Views, h.runID())
	if view.WaitingSince > 0 {
		return view.WaitMs + max(h.At-view.WaitingSince, 0)
	}
	return view.WaitMs
}

func (h hook) childFinish(status string, workedMs, startedAt float64) core.LiveEvent {
	finish := core.LiveEvent{Type: "finish", Outcome: "stopped", KeepSubagents: true}
	run, isSample := core.SubagentRun(h.Child.Role, status, workedMs/1000, time.UnixMilli(int64(startedAt+workedMs)))
	if !isSample {
		return finish
	}
	run.Source = subagentStop
	if h.Child.ID != "" {
		run.ID = h.runID()
	}
	finish.Sample = &run
	finish.Outcome = "ok"
	if !run.Success {
		finish.Outcome = "failed"
	}
	return finish
}
