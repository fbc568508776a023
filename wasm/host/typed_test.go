package host_test

import (
	"context"
	"reflect"
	"testing"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/wasm/host"
)

// compare checks that a method gives the value, error and stored runs of its function in core.
func compare[Args, Reply any](t *testing.T,
	method func(context.Context, hostabi.Host, core.Request[Args]) (Reply, error),
	function func(hostabi.Host, core.Request[Args]) (Reply, error),
	request core.Request[Args], wantError bool,
) {
	t.Helper()
	wasmWorld, nativeWorld := inventedWorld(20), inventedWorld(20)
	got, gotErr := method(t.Context(), wasmWorld, request)
	want, wantErr := function(nativeWorld, request)
	if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(gotErr, wantErr) || (gotErr != nil) != wantError {
		t.Errorf("%T:\n got %+v, %v\nwant %+v, %v", request.Args, got, gotErr, want, wantErr)
	}
	if !reflect.DeepEqual(wasmWorld.Stored, nativeWorld.Stored) {
		t.Errorf("%T stored different runs", request.Args)
	}
}

func with[Args any](args Args) core.Request[Args] { return core.Request[Args]{Args: args} }

func TestTypedMethodsMatchCore(t *testing.T) {
	module := open(t, host.Options{})
	fourteen := with(core.EstimateArgs{Lane: "writer", RemainingItems: new(14)})
	compare(t, module.Estimate, core.Estimate, fourteen, false)
	fourteen.Overrides = &core.World{Off: []string{"timezone"}}
	compare(t, module.Estimate, core.Estimate, fourteen, false)
	compare(t, module.Estimate, core.Estimate, with(core.EstimateArgs{RemainingItems: new(-1)}), true)
	compare(t, module.RecordRun, core.RecordRun, with(core.RecordRunArgs{Lane: "writer", DurationMinutes: new(1.5), OK: new(false)}), false)
	compare(t, module.History, core.History, with(core.HistoryArgs{Recent: new(3)}), false)
	compare(t, module.Command, core.Command, with(core.CommandArgs{Text: "writer 14"}), false)
	compare(t, module.EstimateFile, core.EstimateFile, with(core.EstimateFileArgs{
		EstimateArgs: core.EstimateArgs{Lane: "ci", RemainingItems: new(2)},
	}), false)
	compare(t, module.ParseRuns, core.ParseRuns,
		with(core.ParseRunsArgs{Content: "lane,started_at,duration_seconds\nci,1799140000,60\n"}), false)
}
