// Package runfile reads and writes files of past runs.
//
// A source (table, JSON or XML) yields records of named cells, a layout says which cell plays which role,
// and one collector turns the records into runs.
package runfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/eta/eta/core/internal/request"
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
	ItemColumn     string `json:"item_column,omitempty" doc:"column that says which piece of work each run was"`
	BatchColumn    string `json:"batch_column,omitempty" doc:"column with an id shared by runs that were started together"`
	TagColumn      string `json:"tag_column,omitempty" doc:"columns to keep as tags, with commas between them, or none"`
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
	const maxHollowColumns = 4
	kept := &shortCopy{}
	text := io.TeeReader(r, kept)
	var passedOver []choice
	for {
		c, err := newCollector(options, now, zone)
		if err != nil {
			return Result{}, err
		}
		c.hollow = passedOver
		if err := readRecords(decoded(text), c); err != nil {
			return Result{}, err
		}
		result, err := c.finish()
		empty, isHollow := errors.AsType[hollow](err)
		if !isHollow {
			return result, err
		}
		if !empty.isDecisive() || kept.overflowed || len(passedOver) == maxHollowColumns {
			return result, empty.error
		}
		passedOver = append(passedOver, empty.choice)
		text = bytes.NewReader(kept.text)
	}
}

// shortCopy keeps a small file, which is read again if a column turns out to be hollow. About a larger one, eta asks.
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

func decoded(r io.Reader) *bufio.Reader {
	file := bufio.NewReader(&cappedReader{r, MaxBytes})
	text := transform.NewReader(file, unicode.BOMOverride(decoderOf(file)))
	return bufio.NewReaderSize(text, 64<<10)
}

func readRecords(text *bufio.Reader, c *collector) error {
	for size := 1; ; size++ {
		head, err := text.Peek(size)
		switch {
		case errors.Is(err, io.EOF):
			return badFile("the file is empty; check that the export worked")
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
			if startsWithXML(text, size-1) {
				return readJUnit(text, c)
			}
			return readTable(text, c)
		default:
			return readTable(text, c)
		}
	}
}

// cappedReader fails past its limit, where io.LimitReader would pass for the end of the file.
type cappedReader struct {
	source io.Reader
	left   int
}

func (r *cappedReader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	if r.left -= n; r.left < 0 {
		return 0, request.Errorf(request.LimitExceeded, "the file is larger than %d MiB; split it and import each part", MaxBytes>>20)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return n, badFile("cannot read the file: %v", err)
	}
	return n, err
}

func badFile(format string, values ...any) error {
	return request.Errorf(request.BadFile, format, values...)
}
