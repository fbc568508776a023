package record

import (
	"cmp"
	"strings"

	"github.com/eta/eta/core/internal/runfile/outcome"
	"github.com/eta/eta/core/internal/runfile/parse"
	"github.com/eta/eta/core/internal/runfile/syntax"
	"github.com/eta/eta/hostabi"
)

// Entry is the text of one record by role, before its times are read.
type Entry struct {
	Layout                      *Layout
	At, Line                    int // Line is set where At counts records
	Outcome                     outcome.Outcome
	Lane, ID, Source            string
	Item, Batch                 string
	Identity                    string // with the start, what tells this run from any other
	KeyInFile                   string // tells it from others in the file, where no ID would hold from file to file
	Job                         string // shared by the attempts at one job
	Reused                      bool   // its times are those of an earlier run
	MayBeStep                   bool   // it has the id and name of the Slurm job above
	Tags                        hostabi.Tags
	Start, End, Duration, Guess string
	Waiting                     string // the list of a Slurm array's queued tasks, which share a record
	Note                        string
	Overnight                   bool // the end has no date of its own
}

// Detached copies the entry's text, so that it does not keep its whole line in memory.
func (e Entry) Detached() Entry {
	for _, text := range []*string{&e.Start, &e.End, &e.Duration, &e.Guess} {
		*text = strings.Clone(*text)
	}
	return e
}

// NewEntry takes a record's text by role, and lets its tool correct it.
func NewEntry(r Record, v outcome.Outcome, at int) Entry {
	e := Entry{
		Layout: r.Layout, At: at, Outcome: v, Lane: r.Get(Lane), Source: "import",
		Start: r.Value(Start), End: r.Value(End), Duration: r.Value(Duration), Guess: r.Value(Guess),
	}
	if column := r.Column[Lane]; column >= 0 && r.Kind(column) == syntax.Nested {
		e.Lane = ""
	}
	e.addDates(r)
	if r.Tool.Refine != nil {
		r.Tool.Refine(r, &e)
	}
	if e.Outcome.Finished() || e.Outcome == outcome.NoOutcome || e.Outcome == outcome.Unreadable {
		e.requireTimes()
	}
	return e
}

// addDates completes the times of day from the columns of dates.
func (e *Entry) addDates(r Record) {
	startDate, endDate := r.Value(StartDay), r.Value(EndDay)
	if startDate != "" && parse.IsClock(e.Start) {
		e.Start = startDate + " " + e.Start
	}
	if date := cmp.Or(endDate, startDate); date != "" && parse.IsClock(e.End) {
		e.End = date + " " + e.End
		e.Overnight = endDate == ""
	}
}

// requireTimes marks an entry that has too few times, or is a row of totals, to be skipped.
func (e *Entry) requireTimes() {
	hasEnd, hasDuration := e.End != "", e.Duration != ""
	switch {
	case e.Start == "" && (!hasEnd || !hasDuration):
		e.Outcome = outcome.NoStart
	case !hasEnd && !hasDuration:
		e.Outcome = outcome.NoDuration
	case len(e.Start) < 8 && parse.Among(" total totals sum average mean ", strings.ToLower(e.Start)):
		e.Outcome = outcome.NoStart
	}
}
