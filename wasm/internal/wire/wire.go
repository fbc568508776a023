// Package wire holds what the module and its Go host must agree on: the envelope in which a host
// answers an import. docs/go.md describes it.
package wire

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/eta/eta/hostabi"
)

// envelope has exactly one of its fields.
type envelope[T any] struct {
	Value       *T      `json:"value,omitempty"`
	Unavailable *string `json:"unavailable,omitempty"`
	Error       *string `json:"error,omitempty"`
}

// Nothing is the query of an import that takes none, and the value of one that returns none.
type Nothing struct{}

// Encode wraps what a Host method returned.
func Encode[T any](value T, err error) []byte {
	var reply envelope[T]
	switch {
	case err == nil:
		reply.Value = &value
	case errors.Is(err, hostabi.ErrUnavailable):
		reply.Unavailable = new(err.Error())
	default:
		reply.Error = new(err.Error())
	}
	data, err := json.Marshal(reply)
	if err != nil {
		return Encode(Nothing{}, fmt.Errorf("the host's answer cannot be written as JSON: %w", err))
	}
	return data
}

// Decode gives back what the Host method returned. An error keeps its text, and whether it was
// [hostabi.ErrUnavailable].
func Decode[T any](data []byte) (T, error) {
	var reply envelope[T]
	var zero T
	switch err := json.Unmarshal(data, &reply); {
	case err != nil:
		return zero, fmt.Errorf("the host's reply cannot be read: %w", err)
	case reply.Error != nil:
		return zero, errors.New(*reply.Error)
	case reply.Unavailable != nil && *reply.Unavailable == "":
		return zero, hostabi.ErrUnavailable
	case reply.Unavailable != nil:
		return zero, unavailable(*reply.Unavailable)
	case reply.Value == nil:
		return zero, errors.New(`the host's reply needs one of "value", "unavailable" and "error"`)
	}
	return *reply.Value, nil
}

// unavailable is [hostabi.ErrUnavailable] in the host's own words.
type unavailable string

func (u unavailable) Error() string { return string(u) }
func (unavailable) Unwrap() error   { return hostabi.ErrUnavailable }
