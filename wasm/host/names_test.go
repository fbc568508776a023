package host_test

import (
	"testing"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/wasm/host"
)

// firstHost knows only the fields that the ABI began with: it drops a run's names, and answers a query
// for items with all that the lane or the prefix selects.
type firstHost struct{ *world }

func (h firstHost) AppendRun(run hostabi.Run) error {
	run.Item, run.Tags, run.Batch = "", hostabi.Tags{}, ""
	return h.world.AppendRun(run)
}

func (h firstHost) Runs(query hostabi.RunsQuery) (hostabi.History, error) {
	return h.world.Runs(hostabi.RunsQuery{Lane: query.Lane, Prefix: query.Prefix})
}

const namedRecord = `{"op":"record_run","args":{"lane":"writer","duration_minutes":6,"ok":true,
	"item":"intro","tags":{"words":900,"kind":"draft"},"batch":"monday"}}`

func TestNamesReachTheHost(t *testing.T) {
	w := inventedWorld(0)
	reply := call(t, open(t, host.Options{}), w, namedRecord)
	if len(w.Stored) != 1 {
		t.Fatalf("stored %v and got %s", w.Stored, reply)
	}
	run := w.Stored[0]
	if run.Item != "intro" || run.Batch != "monday" || run.Tags.String() != `{"kind":"draft","words":900}` {
		t.Errorf("stored %+v", run)
	}
}

func TestAHostThatKnowsNoNamesGetsTheLanesAnswer(t *testing.T) {
	module, old := open(t, host.Options{}), firstHost{inventedWorld(40)}
	// The core must leave this run out itself, as the host sends it with any query for items.
	old.Stored = append(old.Stored, hostabi.Run{Lane: "backup", StartedAt: 1799000000, DurationSeconds: 90_000, Success: true})
	if reply := call(t, module, old, namedRecord); len(old.Stored) != 42 {
		t.Fatalf("got %s", reply)
	}
	likely := func(args core.EstimateArgs) float64 {
		args.Lane = "writer"
		answer, err := module.Estimate(t.Context(), old, core.Request[core.EstimateArgs]{Args: args})
		if err != nil || answer.LikelySeconds == nil {
			t.Fatalf("got %+v, %v", answer, err)
		}
		return *answer.LikelySeconds
	}
	counted := likely(core.EstimateArgs{RemainingItems: new(3)})
	named := likely(core.EstimateArgs{Items: []core.Item{{Item: "intro"}, {Item: "body"}, {Item: "outro"}}})
	if named < 0.9*counted || named > 1.1*counted {
		t.Errorf("three named items take %v s, and any three %v s", named, counted)
	}
}
