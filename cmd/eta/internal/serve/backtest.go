package serve

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/eta/eta/core"
	"github.com/eta/eta/internal/interrupt"
)

// mostProgressEvents is as many as a bar can show.
const mostProgressEvents = 100

// backtest streams a replay's progress and then its reply. The replay stops when the peer goes.
func (api routes) backtest(w http.ResponseWriter, r *http.Request, body []byte) {
	w.Header().Set("Content-Type", "text/event-stream")
	reply, err := api.replay(r.Context(), body, func(done, total int) {
		if done%(total/mostProgressEvents+1) == 0 {
			pushEvent(w, "progress", map[string]int{"done": done, "total": total})
		}
	})
	if err == nil {
		pushEvent(w, "reply", reply)
		return
	}
	failure, known := errors.AsType[*core.Error](err)
	if !known {
		failure = &core.Error{Message: err.Error(), Code: "internal"}
	}
	pushEvent(w, "error", failure)
}

func pushEvent(w http.ResponseWriter, name string, value any) {
	data, _ := json.Marshal(value) // text, counts and shares always encode
	// A peer that has gone ends the request's context.
	_ = push(w, fmt.Appendf(nil, "event: %s\ndata: %s\n\n", name, data))
}

func (api routes) replay(ctx context.Context, body []byte, progress func(done, total int)) (_ core.BacktestReply, err error) {
	defer recoverInto(&err)
	args, err := core.DecodeArgs[core.BacktestArgs](body)
	if err != nil {
		return core.BacktestReply{}, err
	}
	args.Progress = progress
	args.Interrupt = ctx.Err
	host := interrupt.Host{Host: api.host, Err: ctx.Err}
	return core.Backtest(host, core.Request[core.BacktestArgs]{Args: args})
}
