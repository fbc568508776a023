// Package runfile reads and writes files of past runs.
package runfile

import (
	"io"
	"time"

	"github.com/eta/eta/hostabi"
)

// MaxBytes is the size of the largest file that Read takes.
const MaxBytes = 256 << 20

// Options settle what a file leaves open. All are optional.
type Options struct {
	Lane           string `json:"lane,omitempty" doc:"put every run in this lane"`
	LanePrefix     string `json:"lane_prefix,omitempty" doc:"put this before every lane name"`
	DefaultLane    string `json:"default_lane,omitempty" doc:"lane for runs that the file names none for"`
	LaneColumn     string `json:"lane_column,omitempty" doc:"column that names the lane"`
	StartColumn    string `json:"start_column,omitempty" doc:"column with the start time"`
	DurationColumn string `json:"duration_column,omitempty" doc:"column with the duration"`
	EndColumn      string `json:"end_column,omitempty" doc:"column with the end time"`
	OutcomeColumn  string `json:"outcome_column,omitempty" doc:"column that says success or failure, or none"`
	GuessColumn    string `json:"guess_column,omitempty" doc:"column with the first guess at the duration"`
	DurationUnit   string `json:"duration_unit,omitempty" doc:"unit of plain numbers in the duration column" enum:"ms,s,m,h,d,milliseconds,seconds,minutes,hours,days"`
	DateOrder      string `json:"date_order,omitempty" doc:"how to read a date such as 01/02/2024" enum:"dmy,mdy,ymd"`
	DecimalMark    string `json:"decimal_mark,omitempty" doc:"how to read a number such as 1,234" enum:"point,comma"`
}

// Result is what a file held and how it was read.
type Result struct {
	Format string `json:"format"`
	// Rows counts the records: those in Runs, Running and Skipped.
	Rows    int          `json:"rows"`
	Runs    hostabi.Runs `json:"runs"`
	Running []Unfinished `json:"running"`
	Skipped []Skip       `json:"skipped"`
	Notes   []string     `json:"notes"`
}

// Unfinished is a run that had not ended when the file was written.
type Unfinished struct {
	Lane string `json:"lane"`
	// StartedAt is when a queued run joined the queue, or zero if the file does not say.
	StartedAt hostabi.Instant `json:"started_at"`
	Queued    bool            `json:"queued,omitempty"`
}

// Skip counts the records left out for one reason.
type Skip struct {
	Code   string `json:"code"`
	Reason string `json:"reason"`
	Count  int    `json:"count"`
	// First is where the first one stands: "line 7" in a table, "record 7" in JSON.
	First string `json:"first"`
}

// Read reads a file of runs.
func Read(r io.Reader, options Options, now time.Time, zone *time.Location) (Result, error) {
	return Result{}, io.ErrUnexpectedEOF
}

// WriteCSV writes runs as CSV.
func WriteCSV(w io.Writer, runs hostabi.Runs) error { return io.ErrUnexpectedEOF }

// WriteJSONLines writes runs as JSON Lines.
func WriteJSONLines(w io.Writer, runs hostabi.Runs) error { return io.ErrUnexpectedEOF }
