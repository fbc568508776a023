package codex

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/eta/eta/core"
)

// thread is the main agent or a subagent, at its latest turn.
type thread struct {
	Turn    string `json:"turn"`
	Rollout string `json:"rollout"`
	// Prompted tells a subagent's task from the messages that steer it.
	Prompted bool `json:"prompted,omitempty"`
}

// threads are kept in the session's note, by run id.
type threads map[string]thread

type note struct {
	Threads threads `json:"codexThreads"`
}

// threadsOf is empty for a session of another agent.
func threadsOf(state core.LiveState) threads {
	var kept note
	if json.Unmarshal([]byte(state.Note), &kept) != nil || kept.Threads == nil {
		return threads{}
	}
	return kept.Threads
}

// noteWith gives the note with one thread changed, and without the subagents that have ended.
func noteWith(state core.LiveState, runID string, changed thread) string {
	all := threadsOf(state)
	maps.DeleteFunc(all, func(id string, _ thread) bool { return id != state.SessionID && !isRunning(state, id) })
	all[runID] = changed
	text, _ := json.Marshal(note{all}) // plain data cannot fail
	return string(text)
}

func isRunning(state core.LiveState, runID string) bool {
	return slices.ContainsFunc(state.Views(), func(view core.RunEstimateView) bool { return view.RunID == runID })
}
