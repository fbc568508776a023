package request

import (
	"errors"
	"fmt"
	"strings"
)

// Error is a request that cannot be answered. "No honest ETA" is an answer and never an Error.
type Error struct {
	// Message names the cause and, where there is one, the fix.
	Message string `json:"error"`
	// Code is a stable word for programs.
	Code string `json:"code"`
	// Parts is Message in pieces, when it names an argument for which a surface may have its own word.
	// It is a pointer so that errors can be compared with ==.
	Parts *Parts `json:"parts,omitempty"`

	cause error
}

func (e *Error) Error() string { return e.Message }

// Reword gives the message with a surface's own word for each argument, such as a flag or a label.
func (e *Error) Reword(wordFor func(argument string) string) string {
	if e.Parts == nil {
		return e.Message
	}
	return e.Parts.Reword(wordFor)
}

// Unwrap gives the host's own error, if that is the cause.
func (e *Error) Unwrap() error { return e.cause }

// The stable error codes.
const (
	BadRequest      = "bad_request"
	UnknownOp       = "unknown_op"
	UnknownArgument = "unknown_argument"
	MissingArgument = "missing_argument"
	InvalidArgument = "invalid_argument"
	LimitExceeded   = "limit_exceeded"
	BadFile         = "bad_file"
	HostFailed      = "host_error"
	Unavailable     = "unavailable"
	Internal        = "internal"
)

// Errorf makes an Error with a formatted message, which may wrap a cause with %w and name arguments with [Arg].
func Errorf(code, format string, values ...any) error {
	formatted := fmt.Errorf(format, values...)
	failure := &Error{Code: code, Message: formatted.Error(), cause: errors.Unwrap(formatted)}
	if inner, ok := errors.AsType[*Error](failure.cause); ok {
		failure.Message = strings.Replace(failure.Message, inner.Message, inner.Reword(Arg), 1)
	}
	if strings.Contains(failure.Message, argumentMark) {
		failure.Parts = new(Split(failure.Message))
		failure.Message = failure.Parts.String()
	}
	return failure
}
