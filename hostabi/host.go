// Package hostabi describes what the eta core asks of the program around it: a clock, a time zone,
// run history, a kanban board and cron jobs. It holds data shapes and no rules.
//
// The WASI module imports the same six functions, carrying these types as JSON (docs/go.md).
// The types grow only by optional fields.
package hostabi

import (
	"errors"
	"time"
)

// Version is the version of the import and export set. A host refuses a module that reports another.
const Version = 1

// ErrUnavailable means that a host does not have a source. The core then answers without it and says
// so, where any other error fails the request. Wrap it to give the reason.
var ErrUnavailable = errors.New("not available here")

// Host supplies the core with everything that it cannot compute. Embed [Unavailable] and write only
// the methods that you have.
type Host interface {
	// Now reads the clock.
	Now() (time.Time, error)
	// Timezone names the zone in which answers are written.
	Timezone() (Zone, error)
	// Runs reads finished runs, in any order. It may return more than was asked for.
	Runs(RunsQuery) (History, error)
	// AppendRun stores a run. It does nothing when the lane already has a run with that ID.
	AppendRun(Run) error
	// Kanban reads a whole board.
	Kanban(KanbanQuery) (Board, error)
	// Cron reads scheduled jobs. It may return more than was asked for.
	Cron(CronQuery) (Cron, error)
}

// Zone is a host's time zone.
type Zone struct {
	// Name is an IANA name such as Europe/Dublin.
	Name string `json:"name"`
	// Source says who chose the zone: "argument", "plugin setting", "hermes", or empty for "system".
	Source string `json:"source,omitempty"`
	// OffsetSeconds is the current offset east of UTC, used when Name is empty or cannot be loaded.
	OffsetSeconds *int `json:"offset_seconds,omitempty"`
	// Fallback is the next choice, for when this one cannot be loaded.
	Fallback *Zone `json:"fallback,omitempty"`
}

// Unavailable is a Host that has no source at all.
type Unavailable struct{}

// Now reports [ErrUnavailable].
func (Unavailable) Now() (time.Time, error) { return time.Time{}, ErrUnavailable }

// Timezone reports [ErrUnavailable].
func (Unavailable) Timezone() (Zone, error) { return Zone{}, ErrUnavailable }

// Runs reports [ErrUnavailable].
func (Unavailable) Runs(RunsQuery) (History, error) { return History{}, ErrUnavailable }

// AppendRun reports [ErrUnavailable].
func (Unavailable) AppendRun(Run) error { return ErrUnavailable }

// Kanban reports [ErrUnavailable].
func (Unavailable) Kanban(KanbanQuery) (Board, error) { return Board{}, ErrUnavailable }

// Cron reports [ErrUnavailable].
func (Unavailable) Cron(CronQuery) (Cron, error) { return Cron{}, ErrUnavailable }
