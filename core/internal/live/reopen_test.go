package live_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

// storingHost keeps its state as JSON, as a real host does, and carries out records and retractions.
type storingHost struct {
	*testing.T
	state  []byte
	stored []hostabi.Run
}

func (h *storingHost) at(seconds int, event core.LiveEvent) core.LiveStepReply {
	h.Helper()
	event.SessionID = "s"
	request := core.Request[core.LiveStepArgs]{Args: core.LiveStepArgs{Event: &event}}
	request.World = &core.World{Now: new(hostabi.InstantOf(time.Unix(1800000000+int64(seconds), 0)))}
	request.Settings.RunEstimates = true
	if h.state != nil {
		if err := json.Unmarshal(h.state, &request.Args.State); err != nil {
			h.Fatal(err)
		}
	}
	reply, err := core.LiveStep(nil, request)
	if err != nil {
		h.Fatal(err)
	}
	h.state, err = json.Marshal(reply.State)
	if err != nil {
		h.Fatal(err)
	}
	for _, effect := range reply.Effects {
		switch effect.Type {
		case "record":
			h.stored = append(h.stored, *effect.Run)
		case "retract":
			h.stored = slices.DeleteFunc(h.stored, func(run hostabi.Run) bool { return run.ID == effect.Retract.ID })
		}
	}
	return reply
}

func (h *storingHost) hasStored(want ...float64) {
	h.Helper()
	var got []float64
	for _, run := range h.stored {
		got = append(got, run.DurationSeconds)
	}
	if !slices.Equal(got, want) {
		h.Errorf("stored %v, want %v", got, want)
	}
}

func TestReopenTakesBackOnlyAProvisionalFinish(t *testing.T) {
	h := storingHost{T: t}
	h.at(0, core.LiveEvent{Type: "start", Task: "a secret"})
	h.at(3, core.LiveEvent{Type: "finish", Provisional: true})
	h.hasStored(3)
	if strings.Contains(string(h.state), "secret") {
		t.Errorf("an ended session keeps its task: %s", h.state)
	}
	h.at(5, core.LiveEvent{Type: "reopen"})
	h.hasStored()
	h.at(6, core.LiveEvent{Type: "finish", Provisional: true, Outcome: "failed"})
	h.at(18006, core.LiveEvent{Type: "reopen", Waited: true})
	h.at(18010, core.LiveEvent{Type: "finish"})
	if reply := h.at(18011, core.LiveEvent{Type: "reopen"}); len(reply.Views) > 0 {
		t.Error("a final finish was taken back")
	}
	h.hasStored(10)
}

func TestOnlyTheLatestFinishesCanBeReopened(t *testing.T) {
	h := storingHost{T: t}
	for i := range 17 {
		h.at(2*i, core.LiveEvent{Type: "start", RunID: fmt.Sprint(i)})
		h.at(2*i+1, core.LiveEvent{Type: "finish", RunID: fmt.Sprint(i), Provisional: true})
	}
	h.at(40, core.LiveEvent{Type: "reopen", RunID: "0"})
	reply := h.at(40, core.LiveEvent{Type: "reopen", RunID: "1", Note: "mine"})
	if len(reply.Views) != 1 || reply.Views[0].RunID != "1" || reply.State.Note != "mine" {
		t.Errorf("got %s", h.state)
	}
	h.at(41, core.LiveEvent{Type: "end"})
	reply = h.at(42, core.LiveEvent{Type: "reopen", RunID: "2"})
	if len(reply.Views) > 0 || reply.State.Note != "" {
		t.Errorf("after an end there is %s", h.state)
	}
}

func TestAKeptSubagentNoLongerPausesAnyoneAbove(t *testing.T) {
	h := storingHost{T: t}
	h.at(0, core.LiveEvent{Type: "start"})
	h.at(0, core.LiveEvent{Type: "start", RunID: "middle", ParentID: "s"})
	h.at(0, core.LiveEvent{Type: "start", RunID: "leaf", ParentID: "middle"})
	h.at(2, core.LiveEvent{Type: "wait", RunID: "leaf"})
	h.at(5, core.LiveEvent{Type: "finish", RunID: "middle", KeepSubagents: true})
	h.at(9, core.LiveEvent{Type: "finish"})
	h.at(10, core.LiveEvent{Type: "resume", RunID: "leaf"})
	h.at(11, core.LiveEvent{Type: "finish", RunID: "leaf"})
	h.hasStored(2, 6, 3)
}
