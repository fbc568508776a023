package request

import "fmt"

// Error is a request that cannot be answered. "No honest ETA" is an answer and never an Error.
type Error struct {
	// Message names the cause and, where there is one, the fix.
	Message string `json:"error"`
	// Code is a stable word for programs.
	Code string `json:"code"`
}

func (e *Error) Error() string { return e.Message }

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

// Errorf makes an Error with a formatted message.
func Errorf(code, format string, values ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, values...)}
}
