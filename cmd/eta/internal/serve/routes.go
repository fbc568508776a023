package serve

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"time"

	"github.com/eta/eta/cmd/eta/internal/bounded"
	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/interrupt"
	"github.com/eta/eta/native"
)

type routes struct {
	host    Host
	options Options
	calls   chan struct{} // holds one value for each call under way
}

func newRoutes(host Host, options Options) http.Handler {
	api := routes{host: host, options: options, calls: make(chan struct{}, maxCalls)}
	mux := http.NewServeMux()
	mux.Handle("/api/call", only(http.MethodPost, api.limited(withBody(api.call))))
	mux.Handle("/api/backtest", only(http.MethodPost, api.limited(withBody(api.backtest))))
	mux.Handle("/api/live", only(http.MethodPost, api.limited(withBody(api.live))))
	mux.Handle("/api/sessions", only(http.MethodGet, api.limited(api.sessions)))
	mux.Handle("/api/events", only(http.MethodGet, newHub(host).stream))
	mux.Handle("/api/info", only(http.MethodGet, api.info))
	mux.Handle("/", only(http.MethodGet, serveAsset))
	return mux
}

func only(method string, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Method == method || r.Method == http.MethodHead && method == http.MethodGet {
			next(w, r)
			return
		}
		w.Header().Set("Allow", method)
		refuse(w, http.StatusMethodNotAllowed, "bad_request", fmt.Sprintf("%.80q takes only %s", r.URL.Path, method))
	}
}

func (api routes) limited(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case api.calls <- struct{}{}:
			defer func() { <-api.calls }()
			next(w, r)
		default:
			refuse(w, http.StatusTooManyRequests, "limit_exceeded",
				fmt.Sprintf("%d calls are under way, which is the limit; try again in a moment", maxCalls))
		}
	}
}

// withBody insists on JSON's content type, which no other page can send without asking first.
func withBody(next func(http.ResponseWriter, *http.Request, []byte)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
			refuse(w, http.StatusUnsupportedMediaType, "bad_request", "send the request with Content-Type: application/json")
			return
		}
		body, err := bounded.Read(r.Body, maxBodyBytes)
		switch {
		case errors.Is(err, bounded.ErrTooLarge):
			refuse(w, http.StatusRequestEntityTooLarge, "limit_exceeded",
				fmt.Sprintf("the request is over %d MiB; send less, or use eta rpc", maxBodyBytes>>20))
		case err != nil:
			refuse(w, http.StatusBadRequest, "bad_request", "the request did not arrive whole; send it again")
		default:
			next(w, r, bytes.Join(*body, nil))
		}
	}
}

func (api routes) call(w http.ResponseWriter, r *http.Request, body []byte) {
	host := interrupt.Host{Host: api.host, Err: clientLeft(r.Context())}
	send(w, http.StatusOK, core.Call(host, body))
}

// clientLeft gives a function that reports when nobody waits for a request's reply. A client such as nc closes
// its sending side and still reads, which looks the same, so a short call is always answered.
func clientLeft(request context.Context) func() error {
	const shortCall = 250 * time.Millisecond
	began := time.Now()
	return func() error {
		if request.Err() == nil || errors.Is(context.Cause(request), errStopping) || time.Since(began) < shortCall {
			return nil
		}
		return request.Err()
	}
}

func (api routes) live(w http.ResponseWriter, _ *http.Request, body []byte) {
	row, err := applyEvent(api.host, body)
	if err != nil {
		fail(w, err)
		return
	}
	answer(w, http.StatusOK, row)
}

func applyEvent(host Host, body []byte) (_ core.SessionRow, err error) {
	defer recoverInto(&err)
	event, err := core.DecodeArgs[core.LiveEvent](body)
	if err != nil {
		return core.SessionRow{}, err
	}
	reply, err := host.Live(event)
	return core.SessionRow{SessionID: event.SessionID, RunEstimates: reply.Views}, err
}

// info also says why the store cannot be read, which countdowns would otherwise pass off as a lack of history.
func (api routes) info(w http.ResponseWriter, _ *http.Request) {
	reply := map[string]any{"version": api.options.Version, "demo": api.options.Demo}
	// No lane begins with a space, so this opens the store and reads no run.
	if _, err := api.host.Runs(hostabi.RunsQuery{Prefix: " "}); err != nil {
		reply["historyError"] = err.Error()
	}
	answer(w, http.StatusOK, reply)
}

func (api routes) sessions(w http.ResponseWriter, _ *http.Request) {
	list, err := listSessions(api.host)
	if err != nil {
		fail(w, err)
		return
	}
	answer(w, http.StatusOK, list)
}

// sessionList carries the server's clock, so that a page on another computer can count by it.
type sessionList struct {
	Now      int64             `json:"now"`
	Sessions []core.SessionRow `json:"sessions"`
}

func listSessions(host Host) (_ sessionList, err error) {
	defer recoverInto(&err)
	rows, err := host.Sessions(native.SessionFilter{HermesWork: true, Batches: true})
	if err != nil {
		return sessionList{}, err
	}
	now, err := host.Now()
	return sessionList{Now: now.UnixMilli(), Sessions: rows}, err
}

func recoverInto(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("eta hit a fault of its own; please report it: %v", cause)
	}
}

// fail tells a request that the core turned down from a fault of this computer's.
func fail(w http.ResponseWriter, err error) {
	if failure, ok := errors.AsType[*core.Error](err); ok && failure.Code != "host_error" {
		refuse(w, http.StatusBadRequest, failure.Code, err.Error())
		return
	}
	refuse(w, http.StatusInternalServerError, "host_error", err.Error())
}

func refuse(w http.ResponseWriter, status int, code, message string) {
	answer(w, status, core.Error{Message: message, Code: code})
}

func answer(w http.ResponseWriter, status int, reply any) {
	data, _ := json.Marshal(reply) // text and numbers that came from JSON always encode
	send(w, status, data)
}

func send(w http.ResponseWriter, status int, data []byte) {
	// The time spent working out the reply is not held against the peer.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(patience))
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(data, '\n')) // a peer that has gone needs no answer
}
