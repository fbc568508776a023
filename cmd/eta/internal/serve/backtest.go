package serve

import (
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/eta/eta/core"
)

// mostProgressEvents is as many as a bar can show.
const mostProgressEvents = 100

// backtest streams a replay's progress and then its reply. The replay stops when the peer goes.
func (api routes) backtest(w http.ResponseWriter, r *http.Request) {
	withBody(func(w http.ResponseWriter, body []byte) {
		started := false
		emit := func(name string, value any) {
			started = true
			w.Header().Set("Content-Type", "text/event-stream")
			data, _ := json.Marshal(value)                                       // counts and shares always encode
			_ = push(w, fmt.Appendf(nil, "event: %s\ndata: %s\n\n", name, data)) // a peer that has gone ends the context
		}
		reply, err := api.replay(r, body, func(done, total int) {
			if done%(total/mostProgressEvents+1) == 0 {
				emit("progress", map[string]int{"done": done, "total": total})
			}
		})
		switch {
		case err == nil:
			emit("reply", reply)
		case started:
			emit("error", core.Error{Message: err.Error(), Code: "host_error"})
		default:
			fail(w, err)
		}
	})(w, r)
}

func (api routes) replay(r *http.Request, body []byte, progress func(done, total int)) (_ core.BacktestReply, err error) {
	defer recoverInto(&err)
	args, err := core.DecodeArgs[core.BacktestArgs](body)
	if err != nil {
		return core.BacktestReply{}, err
	}
	args.Progress = progress
	args.Interrupt = r.Context().Err
	return core.Backtest(api.host, core.Request[core.BacktestArgs]{Args: args})
}
