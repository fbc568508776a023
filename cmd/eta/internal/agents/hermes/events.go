package hermes

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/eta/eta/cmd/eta/internal/agents"
	"github.com/eta/eta/cmd/eta/internal/project"
	"github.com/eta/eta/core"
)

// events gives a hook as the tracker takes it.
func (h hook) events(state core.LiveState) []core.LiveEvent {
	var events []core.LiveEvent
	switch {
	case h.isProgress():
		events = h.progress()
	case h.Child.ID != "":
		events = h.childEvents(state)
	default:
		events = h.turnEvents(state)
	}
	for i, event := range events {
		events[i].SessionID = h.sessionID()
		events[i].RunID = cmp.Or(event.RunID, h.runID())
		events[i].At = cmp.Or(event.At, h.At)
	}
	return events
}

// isProgress is true of the hooks whose events do not depend on how the session stands.
func (h hook) isProgress() bool {
	return h.Name == toolEnd || h.Name == approvalStart || h.Name == approvalEnd
}

func (h hook) progress() []core.LiveEvent {
	switch h.Name {
	case approvalStart:
		return []core.LiveEvent{{Type: "wait", WaitID: h.WaitID}}
	case approvalEnd:
		return []core.LiveEvent{{Type: "resume", WaitID: h.WaitID}}
	}
	events := []core.LiveEvent{{Type: "tool", Tool: h.Tool}}
	switch {
	case h.Todos != nil:
		return append(events, core.LiveEvent{Type: "todo", Todos: h.Todos})
	case h.Tool == "delegate_task":
		return append(events, core.LiveEvent{Type: "resume"})
	case h.Tool == "clarify": // a question to the person, of which eta hears only once it is answered
		asked := core.LiveEvent{Type: "wait", WaitID: h.Tool, At: h.At - h.ToolMs}
		return append(events, asked, core.LiveEvent{Type: "resume", WaitID: h.Tool})
	}
	return events
}

// turnEvents keeps a turn's children when it ends, since one in the background outlives it.
func (h hook) turnEvents(state core.LiveState) (events []core.LiveEvent) {
	_, running := findView(state.Views(), h.runID())
	if h.Name == turnEnd && running {
		return []core.LiveEvent{{Type: "finish", Outcome: h.Outcome, KeepSubagents: true}}
	}
	if h.Name != turnStart {
		return nil
	}
	if running { // the last turn's end is unknown, so it is no sample
		events = append(events, core.LiveEvent{Type: "finish", Outcome: "stopped", KeepSubagents: true})
	}
	root := h.projectRoot()
	start := core.LiveEvent{Type: "start", Project: root, Label: filepath.Base(root), Task: h.Prompt, Tags: agents.ModelTag(h.Model)}
	return append(events, start)
}

// projectRoot gives each chat platform of a profile a project of its own, as a chat has no working folder.
func (h hook) projectRoot() string {
	if h.Platform != "" {
		return filepath.Join(h.Project, h.Platform)
	}
	return project.Root(h.Project)
}

func findView(views []core.RunEstimateView, runID string) (core.RunEstimateView, bool) {
	at := slices.IndexFunc(views, func(view core.RunEstimateView) bool { return view.RunID == runID })
	if at < 0 {
		return core.RunEstimateView{}, false
	}
	return views[at], true
}
