package core

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/interrupt"
)

// Call answers one JSON request with one line of JSON. It never panics: a request that cannot be
// answered gets {"error", "code"}. The host may be nil when the request has a world.
func Call(host hostabi.Host, data []byte) (reply []byte) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case abandoned:
			reply = errorReply(request.Errorf(request.HostFailed, "%w", cause.reason))
		default:
			reply = errorReply(fmt.Errorf("%v", cause))
		}
	}()
	result, err := dispatch(host, data)
	if err == nil {
		reply, err = json.Marshal(result)
	}
	if err != nil {
		return errorReply(err)
	}
	return reply
}

func dispatch(host hostabi.Host, data []byte) (any, error) {
	if err := request.CountLists(data, argsOf); err != nil {
		return nil, err
	}
	envelope, err := request.Decode(data)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, op := range Ops() {
		if op.Name == envelope.Op {
			return op.answer(host, envelope)
		}
		names = append(names, op.Name)
	}
	return nil, request.Errorf(request.UnknownOp, "op cannot be %.60q; %s", envelope.Op, request.Suggest(envelope.Op, names))
}

func argsOf(name string) reflect.Type {
	for _, op := range Ops() {
		if op.Name == name {
			return op.Args
		}
	}
	return nil
}

// abandoned is the panic that unwinds a forecast to [Call] once its client has left.
type abandoned struct{ reason error }

// checkpointOf gives what a long piece of work calls between its steps.
func checkpointOf(host hostabi.Host) func() {
	watched, ok := host.(interrupt.Host)
	if !ok {
		return func() {}
	}
	return func() {
		if err := watched.Err(); err != nil {
			panic(abandoned{err})
		}
	}
}

// stoppableBacktest is [Backtest] for a JSON request, which cannot bring an Interrupt of its own.
func stoppableBacktest(host hostabi.Host, req Request[BacktestArgs]) (BacktestReply, error) {
	checkpoint := checkpointOf(host)
	req.Args.Interrupt = func() error {
		checkpoint()
		return nil
	}
	return Backtest(host, req)
}

// stoppableReader passes a checkpoint before each read.
type stoppableReader struct {
	text       io.Reader
	checkpoint func()
}

func (r stoppableReader) Read(p []byte) (int, error) {
	r.checkpoint()
	return r.text.Read(p)
}

func errorReply(err error) []byte {
	failure, ok := errors.AsType[*Error](err)
	if !ok {
		failure = &Error{Code: request.Internal, Message: "eta hit a fault of its own; please report it: " + err.Error()}
	}
	reply, _ := json.Marshal(failure) // text always encodes
	return reply
}
