package runfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/eta/eta/core/internal/request"
)

const (
	unreadableCode = "unreadable"
	// maxNamedFaults is how many unreadable records are named one by one. The rest share an entry.
	maxNamedFaults = 10
)

// fault is a cell that cannot be read. Its cause says what is wrong and, after a semicolon, may say what to do.
type fault struct {
	role  role
	text  string
	cause error
}

// undecided is a value with two readings, which a later row may settle.
type undecided string

func (u undecided) Error() string { return string(u) }

// misfit is a value that goes against the date order or decimal mark of the rows before it.
type misfit string

func (m misfit) Error() string { return string(m) }

func (f *fault) undecided() bool {
	_, is := errors.AsType[undecided](f.cause)
	return is
}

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
	place := c.exactPlace(entry{at: at, line: c.line})
	c.skipUnreadable(place, reason, badFile("%s: %v", place, cause))
}

// setAside skips a record for one of its cells.
func (c *collector) setAside(e entry, f *fault) {
	refusal := c.explain(e, f)
	if _, is := errors.AsType[misfit](f.cause); is {
		c.odd.firstMisfit = cmp.Or(c.odd.firstMisfit, refusal)
	}
	cause, fix, _ := strings.Cut(f.cause.Error(), "; ")
	if f.role == lane { // a whole lane may be at stake
		c.note("for the lanes that were skipped, " + fix)
	}
	c.skipUnreadable(c.exactPlace(e), fmt.Sprintf("%.60q in column %.60q %s", f.text, e.layout.nameOf(f.role), cause), refusal)
	c.passOver(e)
}

func (c *collector) skipUnreadable(place, reason string, refusal error) {
	c.odd.count++
	c.odd.first = cmp.Or(c.odd.first, refusal)
	switch {
	case slices.ContainsFunc(c.result.Skipped, func(s Skip) bool { return s.Reason == reason }):
	case c.odd.named < maxNamedFaults:
		c.odd.named++
	default:
		reason = "further records that cannot be read"
	}
	c.count(Skip{Code: unreadableCode, Reason: reason}, func() string { return place })
}

// exactPlace adds the line to a record's number.
func (c *collector) exactPlace(e entry) string {
	if e.line == 0 {
		return c.place(e.at)
	}
	return fmt.Sprintf("%s, line %d", c.place(e.at), e.line)
}

func (c *collector) explain(e entry, f *fault) error {
	fix := ""
	if !strings.Contains(f.cause.Error(), "; ") {
		fix = "; correct it" + c.otherColumns(e.layout, f.role)
	}
	return badFile("%s, column %.60q: %.60q %v%s", c.exactPlace(e), e.layout.nameOf(f.role), f.text, f.cause, fix)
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
	case c.odd.count > readable && c.odd.count == 1:
		return c.odd.first
	case c.odd.count > readable:
		return request.Errorf(request.BadFile, "%d of %d records cannot be read, the first at %w", c.odd.count, c.result.Rows, c.odd.first)
	case c.moments.misfits*clearMajority > c.moments.proofs, c.numbers.misfits*clearMajority > c.numbers.proofs:
		return c.odd.firstMisfit
	}
	return nil
}
