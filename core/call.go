package core

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// Call answers one JSON request with one line of JSON. It never panics: a request that cannot be
// answered gets {"error", "code"}. The host may be nil when the request has a world.
func Call(host hostabi.Host, data []byte) (reply []byte) {
	defer func() {
		if cause := recover(); cause != nil {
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

func errorReply(err error) []byte {
	failure, ok := errors.AsType[*Error](err)
	if !ok {
		failure = &Error{Code: request.Internal, Message: "eta hit a fault of its own; please report it: " + err.Error()}
	}
	reply, _ := json.Marshal(failure) // text always encodes
	return reply
}
