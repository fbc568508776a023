package runfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/core/internal/runfile/parse"
	"github.com/eta/eta/core/internal/runfile/record"
)

const (
	unreadableCode = "unreadable"
	// maxNamedFaults is how many unreadable records are named one by one. The rest share an entry.
	maxNamedFaults = 10
)

// fault is a cell that cannot be read. Its cause says what is wrong and, after a semicolon, may say what to do.
type fault struct {
	role  record.Role
	text  string
	cause error
}

func (f *fault) undecided() bool { return parse.IsUndecided(f.cause) }

// unreadables are the records that were set aside because they could not be read.
type unreadables struct {
	count, named int
	first        error
	firstMisfit  error
}

// addUnreadable counts a record that its source could not cut into cells.
func (c *collector) addUnreadable(at int, cause error) {
	c.result.Rows++
	reason, _, _ := strings.Cut(cause.Error(), "; ")
	place := c.exactPlace(record.Entry{At: at, Line: c.line})
	c.skipUnreadable(place, reason, parse.BadFile("%s: %v", place, cause))
}

// setAside skips a record for one of its cells.
func (c *collector) setAside(e record.Entry, f *fault) {
	refusal := c.explain(e, f)
	if _, is := errors.AsType[parse.Misfit](f.cause); is {
		c.unreadable.firstMisfit = cmp.Or(c.unreadable.firstMisfit, refusal)
	}
	cause, fix, _ := strings.Cut(f.cause.Error(), "; ")
	if f.role == record.Lane { // a whole lane may be at stake
		c.note("for the lanes that were skipped, " + fix)
	}
	c.skipUnreadable(c.exactPlace(e), fmt.Sprintf("%.60q in column %.60q %s", f.text, e.Layout.NameOf(f.role), cause), refusal)
	c.passOver(e)
}

func (c *collector) skipUnreadable(place, reason string, refusal error) {
	c.unreadable.count++
	c.unreadable.first = cmp.Or(c.unreadable.first, refusal)
	switch {
	case slices.ContainsFunc(c.result.Skipped, func(s Skip) bool { return s.Reason == reason }):
	case c.unreadable.named < maxNamedFaults:
		c.unreadable.named++
	default:
		reason = "further records that cannot be read"
	}
	c.count(Skip{Code: unreadableCode, Reason: reason}, func() string { return place })
}

// exactPlace adds the line to a record's number.
func (c *collector) exactPlace(e record.Entry) string {
	if e.Line == 0 {
		return c.place(e.At)
	}
	return fmt.Sprintf("%s, line %d", c.place(e.At), e.Line)
}

func (c *collector) explain(e record.Entry, f *fault) error {
	fix := ""
	if !strings.Contains(f.cause.Error(), "; ") {
		fix = "; correct it" + c.otherColumns(e.Layout, f.role)
	}
	return parse.BadFile("%s, column %.60q: %.60q %v%s", c.exactPlace(e), e.Layout.NameOf(f.role), f.text, f.cause, fix)
}

// tooManyUnreadable refuses a file that is mostly unreadable, or in which it is open which rows are the odd ones.
func (c *collector) tooManyUnreadable() error {
	// Chosen: the rows that prove a date order or decimal mark must outnumber those against it by this much.
	const clearMajority = 3
	readable := len(c.result.Runs)
	if readable > 0 || c.following {
		readable += len(c.result.Running)
	}
	switch {
	case c.unreadable.count > readable && c.unreadable.count == 1:
		return c.unreadable.first
	case c.unreadable.count > readable:
		return request.Errorf(request.BadFile, "%d of %d records cannot be read, the first at %w",
			c.unreadable.count, c.result.Rows, c.unreadable.first)
	case c.moments.Misfits*clearMajority > c.moments.Proofs, c.numbers.Misfits*clearMajority > c.numbers.Proofs:
		return c.unreadable.firstMisfit
	}
	return nil
}
