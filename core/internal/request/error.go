package request

import (
	"errors"
	"fmt"
)

// Error is a request that cannot be answered. "No honest ETA" is an answer and never an Error.
type Error struct {
	// Message names the cause and, where there is one, the fix.
	Message string `json:"error"`
	// Code is a stable word for programs.
	Code string `json:"code"`

	cause error
}

func (e *Error) Error() string { return e.Message }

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

// Errorf makes an Error with a formatted message, which may wrap a cause with %w.
func Errorf(code, format string, values ...any) error {
	formatted := fmt.Errorf(format, values...)
	return &Error{Code: code, Message: formatted.Error(), cause: errors.Unwrap(formatted)}
}
