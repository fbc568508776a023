// Package core answers "when will this be done?" from run history.
//
// It does no I/O and keeps no state. Whatever it needs comes from a [hostabi.Host], or from the
// request's own World, in which case the host may be nil and equal requests get equal replies on
// every platform. Each op is a typed function; [Call] offers the same ops over JSON.
//
// Most types are aliases, whose fields go doc shows under the name after the "=":
//
//	go doc github.com/eta/eta/core/internal/request.EstimateArgs
//	go doc github.com/eta/eta/core/internal/wording.Answer
package core

import (
	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// Request is an op's arguments and the context that they are answered in.
type Request[A any] struct {
	Args A `json:"args"`
	Context
}

type (
	// Context holds a request's World, Overrides and Settings.
	Context = request.Context
	// World holds answers to the host's functions.
	World = request.World
	// Settings are the user's settings that bear on an answer.
	Settings = request.Settings
	// Error is the type of every error that an op returns.
	Error = request.Error
	// MessageParts is a message, cut where it names an argument.
	MessageParts = request.Parts
	// MessagePart is some text, or an argument's JSON name.
	MessagePart = request.Part
)

// MaxRequestBytes is the size of the largest JSON request.
const MaxRequestBytes = request.MaxBytes

// open checks a request and gives its view of the host.
func open[A any](host hostabi.Host, req *Request[A]) (evidence.Source, error) {
	if err := request.Check(&req.Args); err != nil {
		return evidence.Source{}, err
	}
	return evidence.Open(host, req.Context)
}
