// Package runfile reads a file of past runs, whole or while it grows.
//
// A reader (table.go, json.go, junit.go, gotest.go) has package syntax cut the text into records. Package record
// says which cell plays which role, with the help of package formats for the exports of known programs.
// One collector then has package parse read the cells, settles what the file leaves open, and gives the runs.
package runfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/core/internal/runfile/formats"
	"github.com/eta/eta/core/internal/runfile/parse"
	"github.com/eta/eta/core/internal/runfile/record"
	"github.com/eta/eta/core/internal/runfile/syntax"
	"github.com/eta/eta/hostabi"
)

// MaxBytes is the size of the largest file that Read takes.
const MaxBytes = syntax.MaxBytes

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
	ItemColumn     string `json:"item_column,omitempty" doc:"column that says which piece of work each run was"`
	BatchColumn    string `json:"batch_column,omitempty" doc:"column with an id shared by runs that were started together"`
	TagColumn      string `json:"tag_column,omitempty" doc:"columns to keep as tags, with commas between them, or none"`
}

func (o Options) choices() record.Choices {
	return record.Choices{
		Columns: [...]string{
			record.Lane: o.LaneColumn, record.Start: o.StartColumn, record.End: o.EndColumn, record.Duration: o.DurationColumn,
			record.Outcome: o.OutcomeColumn, record.Guess: o.GuessColumn, record.Item: o.ItemColumn, record.Batch: o.BatchColumn,
		},
		Tags:         o.TagColumn,
		DurationUnit: request.UnitSeconds(o.DurationUnit),
	}
}

func (o Options) layout(names []string) *record.Layout {
	return record.NewLayout(names, o.choices(), formats.Recognise)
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
	// NoteParts has each note in pieces, if any names an argument for which a surface may have its own word.
	NoteParts []request.Parts `json:"note_parts,omitempty"`
}

// withPlainNotes takes the marks off the arguments that the notes name.
func (r Result) withPlainNotes() Result {
	parts := make([]request.Parts, len(r.Notes))
	plain := make([]string, len(r.Notes))
	for i, note := range r.Notes {
		parts[i] = request.Split(note)
		plain[i] = parts[i].String()
	}
	if !slices.Equal(plain, r.Notes) {
		r.Notes, r.NoteParts = plain, parts
	}
	return r
}

// Unfinished is a run that had not ended when the file was written.
type Unfinished struct {
	Lane string `json:"lane"`
	// StartedAt is when a queued run joined the queue, or zero if the file does not say.
	StartedAt hostabi.Instant `json:"started_at"`
	Queued    bool            `json:"queued,omitempty"`
	Item      string          `json:"item,omitempty"`
	Tags      hostabi.Tags    `json:"tags,omitzero"`
	Batch     string          `json:"batch,omitempty"`
}

// Skip counts the records left out for one reason.
type Skip struct {
	Code   string `json:"code"`
	Reason string `json:"reason"`
	Count  int    `json:"count"`
	// First is where the first one stands: "line 7" in a table, "record 7" in JSON, and "record 7, line 40" if it is unreadable.
	First string `json:"first"`
}

// Read finds the format from the content and reads all of it. Times without a zone are taken to be in zone.
func Read(r io.Reader, options Options, now time.Time, zone *time.Location) (Result, error) {
	const maxSparseColumns = 4
	kept := &shortCopy{}
	text := io.TeeReader(r, kept)
	var passedOver []choice
	for {
		c, err := newCollector(options, now, zone)
		if err != nil {
			return Result{}, err
		}
		c.sparse = passedOver
		if err := readRecords(syntax.Decoded(text), c); err != nil {
			return Result{}, err
		}
		result, err := c.finish()
		empty, isSparse := errors.AsType[sparseColumn](err)
		if !isSparse {
			return result, err
		}
		if !empty.isDecisive() || kept.overflowed || len(passedOver) == maxSparseColumns {
			return result, empty.error
		}
		passedOver = append(passedOver, empty.choice)
		text = bytes.NewReader(kept.text)
	}
}

// shortCopy keeps a small file, which is read again if a column turns out to be sparse. About a larger one, eta asks.
type shortCopy struct {
	text       []byte
	overflowed bool
}

func (c *shortCopy) Write(p []byte) (int, error) {
	const maxCopyBytes = 4 << 20
	c.overflowed = c.overflowed || len(c.text)+len(p) > maxCopyBytes
	if c.overflowed {
		c.text = nil
	} else {
		c.text = append(c.text, p...)
	}
	return len(p), nil
}

func readRecords(text *bufio.Reader, c *collector) error {
	for size := 1; ; size++ {
		head, err := text.Peek(size)
		switch {
		case errors.Is(err, io.EOF):
			return parse.BadFile("the file is empty; check that the export worked")
		case errors.Is(err, bufio.ErrBufferFull):
			return readTable(text, c)
		case err != nil:
			return err
		}
		switch head[size-1] {
		case ' ', '\t', '\r', '\n':
		case '[', '{':
			if head[size-1] == '{' && startsWithGoEvent(text, size) {
				return readTable(text, c) // which passes over any text between the events
			}
			return readJSON(text, c)
		case '<':
			if syntax.StartsWithXML(text, size-1) {
				return readJUnit(text, c)
			}
			return readTable(text, c)
		default:
			return readTable(text, c)
		}
	}
}
