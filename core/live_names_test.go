package core_test

import (
	"testing"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

func TestALiveRunIsRecordedWithItsNames(t *testing.T) {
	tags, err := hostabi.NewTags(map[string]any{"frames": 240})
	if err != nil {
		t.Fatal(err)
	}
	start := core.LiveEvent{Type: "start", Lane: "render", Item: " intro ", Tags: tags, Batch: "monday"}
	own := hostabi.Run{Lane: "render", StartedAt: hostabi.InstantOf(noon), DurationSeconds: 50, Item: "own"}
	for item, sample := range map[string]*hostabi.Run{"intro": nil, "own": &own} {
		s := newSession(t).at(0, start).at(60, core.LiveEvent{Type: "finish", Sample: sample})
		if len(s.runs) != 1 || s.runs[0].Item != item || s.runs[0].Tags != tags || s.runs[0].Batch != "monday" {
			t.Errorf("recorded %+v", s.runs)
		}
	}
}
