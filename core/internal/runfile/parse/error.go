package parse

import (
	"errors"

	"github.com/eta/eta/core/internal/request"
)

// undecided is a value with two readings, which a later row may settle.
type undecided string

func (u undecided) Error() string { return string(u) }

// Misfit is a value that goes against the date order or decimal mark of the rows before it.
type Misfit string

func (m Misfit) Error() string { return string(m) }

// BadFile makes the error for a file that cannot be read.
func BadFile(format string, values ...any) error {
	return request.Errorf(request.BadFile, format, values...)
}

// IsUndecided reports whether a value was left unread because it has two readings.
func IsUndecided(err error) bool {
	_, is := errors.AsType[undecided](err)
	return is
}
