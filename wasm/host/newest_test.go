package host_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/wasm/host"
)

// careless answers every query with all that it has.
type careless struct{ *world }

func (c careless) Runs(hostabi.RunsQuery) (hostabi.History, error) {
	return hostabi.History{Runs: c.Stored}, nil
}

func TestUnusedRunsAreLeftOut(t *testing.T) {
	all := hostabi.History{Runs: inventedWorld(100).Stored}
	for kept, query := range map[int]hostabi.RunsQuery{
		10:  {Lane: "writer", Newest: 10},
		30:  {Lane: "writer", Newest: 10, Since: all.Runs[70].StartedAt},
		100: {Lane: "writer", Newest: 10, Count: true},
	} {
		got := host.WithoutUnusedRuns(query, all)
		if !slices.Equal(got.Runs, all.Runs[100-kept:]) || got.More != (kept < 100) {
			t.Errorf("%+v gave %d runs, and More is %v", query, len(got.Runs), got.More)
		}
	}
}

func TestAHostThatIgnoresQueriesGetsTheNativeReply(t *testing.T) {
	const count = 3000
	module := open(t, host.Options{})
	for name, spoil := range map[string]func(i int, run *hostabi.Run){
		"clean":           func(int, *hostabi.Run) {},
		"newest first":    func(i int, run *hostabi.Run) { run.StartedAt += hostabi.Instant(600 * (count - 1 - 2*i)) },
		"tied":            func(i int, run *hostabi.Run) { run.StartedAt -= hostabi.Instant(600 * (i % 400)) },
		"all within days": func(i int, run *hostabi.Run) { run.StartedAt += hostabi.Instant(540 * (count - 1 - i)) },
		"in the future":   func(i int, run *hostabi.Run) { run.StartedAt += hostabi.Instant(1e7 * (i % 2)) },
		"repeated ids":    func(i int, run *hostabi.Run) { run.ID = fmt.Sprint(i % 2800) },
		"other lanes":     func(i int, run *hostabi.Run) { run.Lane = []string{"writer", " writer", "reader"}[i%3] },
	} {
		for _, request := range []string{
			estimate,
			`{"op":"estimate","args":{"lane":"writer","remaining_items":400,"daily_run_cap":300}}`,
			`{"op":"history","args":{"lane":"writer"}}`,
			`{"op":"record_run","args":{"lane":"writer","duration_minutes":5,"ok":true}}`,
		} {
			spoiled := func() hostabi.Host {
				w := inventedWorld(count)
				for i := range w.Stored {
					spoil(i, &w.Stored[i])
				}
				return careless{w}
			}
			got, want := call(t, module, spoiled(), request), string(core.Call(spoiled(), []byte(request)))
			if got != want {
				t.Errorf("%s, %s\n got %s\nwant %s", name, request, got, want)
			}
		}
	}
}
