package host

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/tetratelabs/wazero"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/wasm/internal/wire"
)

// caller travels in a call's context, because all instances share one set of imports.
type caller struct {
	instance *instance
	host     hostabi.Host
}

type callerKey struct{}

// importFunc takes the address of a query and returns the address of its reply.
type importFunc = func(ctx context.Context, query uint32) uint32

func provideImports(ctx context.Context, runtime wazero.Runtime) error {
	builder := runtime.NewHostModuleBuilder("eta")
	for name, function := range map[string]importFunc{
		"now":        serve(now),
		"timezone":   serve(timezone),
		"runs":       serve(runs),
		"append_run": serve(appendRun),
		"kanban":     serve(hostabi.Host.Kanban),
		"cron":       serve(hostabi.Host.Cron),
	} {
		builder.NewFunctionBuilder().WithFunc(function).Export(name)
	}
	_, err := builder.Instantiate(ctx)
	return err
}

func now(host hostabi.Host, _ wire.Nothing) (hostabi.Instant, error) {
	t, err := host.Now()
	return hostabi.InstantOf(t), err
}

func timezone(host hostabi.Host, _ wire.Nothing) (hostabi.Zone, error) { return host.Timezone() }

func runs(host hostabi.Host, query hostabi.RunsQuery) (hostabi.History, error) {
	history, err := host.Runs(query)
	return withoutUnusedRuns(query, history), err
}

func appendRun(host hostabi.Host, run hostabi.Run) (wire.Nothing, error) {
	return wire.Nothing{}, host.AppendRun(run)
}

// serve makes an import of a Host method. A panic is how an import tells wazero to trap, which is
// right only when the instance itself has failed.
func serve[Query, Value any](method func(hostabi.Host, Query) (Value, error)) importFunc {
	return func(ctx context.Context, at uint32) uint32 {
		c := ctx.Value(callerKey{}).(caller)
		query, err := c.instance.take(ctx, at)
		if err != nil {
			panic(err)
		}
		at, err = c.instance.give(ctx, wire.Encode(ask(c.host, method, query)))
		if err != nil {
			panic(err)
		}
		return at
	}
}

func ask[Query, Value any](host hostabi.Host, method func(hostabi.Host, Query) (Value, error), data []byte) (value Value, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the host panicked: %v", cause)
		}
	}()
	var query Query
	if err := json.Unmarshal(data, &query); err != nil {
		return value, err
	}
	return method(host, query)
}
