package runfile

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/eta/eta/core/internal/runfile/outcome"
	"github.com/eta/eta/core/internal/runfile/parse"
	"github.com/eta/eta/core/internal/runfile/record"
	"github.com/eta/eta/core/internal/runfile/syntax"
)

// maxTitleLines is how far down the header may stand.
const maxTitleLines = 100

func readTable(text io.Reader, c *collector) error {
	t := syntax.NewTable(text, leadingGoEvent)
	c.counting = "line"
	columns, err := c.findHeader(t)
	if err != nil {
		return err
	}
	if columns == nil {
		c.line = t.Line
		return readJSON(&eventLines{lines: t.Lines, rest: t.Lines.Bytes()}, c)
	}
	t.Width = len(columns.Names)
	c.table = t
	c.result.Format = map[string]string{
		",": "CSV", ";": "CSV with semicolons", "\t": "TSV", "|": "table with pipes", "": "fixed-width table",
	}[t.Separator]
	c.numbers.PointIsUsual = t.Separator == "," || columns.Tool.UsesPoint
	columns.FixedWidth = t.Ruler != nil
	columns.Guarded = true
	c.adopt(columns)
	c.readRows(t, columns)
	return t.Err()
}

func (c *collector) readRows(t *syntax.Table, columns *record.Layout) {
	isRow := func(line string) bool { return c.isRow(line, columns) }
	first := true
	for t.Scan() {
		at := t.Line
		err := t.SplitRow(isRow)
		switch {
		case err != nil && (t.Err() != nil || c.closing && t.TookOnly(at)):
			return
		case err != nil:
			c.addUnreadableRow(at, err)
		case c.closing && len(t.Cells) < t.Width: // the writer stopped in the middle of it
			return
		case slices.Equal(t.Cells, columns.Names): // cat repeats the header, and another log starts there
			c.logBatch = ""
		case !slices.ContainsFunc(t.Cells, syntax.HasContent):
		case len(t.Cells) > t.Width && !columns.Tool.RaggedRows && slices.ContainsFunc(t.Cells[t.Width:], syntax.HasContent):
			c.addUnreadableRow(at, fmt.Errorf("it has %d cells and the header %d, so a value may hold %q; "+
				"export it with another separator, or put quotes around such values", len(t.Cells), t.Width, t.Separator))
		default:
			if !first || !columns.TakeUnits(t.Cells) {
				c.add(record.Record{Layout: columns, Cells: t.Cells}, at)
			}
			first = false
		}
	}
}

// headerSearch remembers the line that has looked most like a header.
type headerSearch struct {
	collector *collector
	table     *syntax.Table
	nearest   *record.Layout
	separator string // the nearest line's
}

// findHeader passes over titles to the first line that, under some separator, names the needed columns.
// It gives no layout if it comes to an event of go test.
func (c *collector) findHeader(t *syntax.Table) (*record.Layout, error) {
	search := headerSearch{collector: c, table: t, nearest: c.options.layout(nil)}
	var above string
	sawJSON := false
	for t.Line < maxTitleLines && t.Scan() {
		line := t.Text
		switch {
		case strings.Contains(line, "\x00"):
			return nil, parse.BadFile("the file is not UTF-8 text; unpack it if it is compressed, or save it as CSV UTF-8")
		case isGoEventLine(t.Lines.Bytes()):
			return nil, nil
		case strings.Contains(line, "<testsuite"):
			return nil, parse.BadFile("line %d: XML must begin the file; remove the text above it", t.Line)
		}
		if dashes := syntax.RulerOf(line); len(dashes) > 1 && above != "" {
			names, _ := dashes.Cells(above)
			columns := c.options.layout(names)
			if columns.Problem() == nil {
				return columns, t.GoBy(dashes, above)
			}
			search.keepIfNearer(columns, "")
		}
		content := strings.TrimSpace(line)
		if content != "" {
			above = line
		}
		sawJSON = sawJSON || strings.HasPrefix(content, "[") || strings.HasPrefix(content, "{")
		if sawJSON && strings.Contains(line, `":`) {
			break
		}
		if columns := search.trySeparators(line); columns != nil {
			return columns, nil
		}
	}
	switch {
	case t.Err() != nil:
		return nil, t.Err()
	case sawJSON:
		return nil, parse.BadFile("JSON must begin the file; remove the comment, code fence or other text above it")
	case len(search.nearest.Names) < 2:
		return nil, parse.BadFile("found no header row with columns separated by commas, semicolons, tabs or pipes "+
			"in the first %d lines (for sacct, leave out -n)", maxTitleLines)
	}
	return nil, c.refusal(search.nearest)
}

// trySeparators gives the line's layout if it is the header, and leaves its separator with the table.
// A line below the nearest one gives examples of that one's columns.
func (s *headerSearch) trySeparators(line string) *record.Layout {
	c := s.collector
	for _, separator := range []string{",", "\t", ";", "|"} {
		s.table.Separator = separator
		cells, whole := s.table.SplitAlone(line)
		if !whole {
			continue
		}
		columns := c.options.layout(cells)
		if len(cells) > 1 && columns.Problem() == nil {
			return columns
		}
		if s.keepIfNearer(columns, separator) {
			c.candidates = candidates{}
		} else if separator == s.separator {
			for i, cell := range cells[:min(len(cells), len(s.nearest.Names))] {
				c.noteCandidate(s.nearest.Names[i], cell)
			}
		}
	}
	return nil
}

func (s *headerSearch) keepIfNearer(columns *record.Layout, separator string) bool {
	if columns.HeaderScore() <= s.nearest.HeaderScore() {
		return false
	}
	s.nearest = columns
	s.separator = separator
	return true
}

// addUnreadableRow takes the row for an item that is over, so that a watch does not wait for it.
func (c *collector) addUnreadableRow(at int, cause error) {
	c.addUnreadable(at, cause)
	c.passOver(record.Entry{Outcome: outcome.NeverRan})
}

// isRow tells a record from a line of a quoted cell, so that a stray quote does not hide the records below it.
func (c *collector) isRow(line string, columns *record.Layout) bool {
	if columns.Tool.IsEta || strings.Count(line, `"`)%2 == 1 {
		return false
	}
	cells, whole := c.table.SplitAlone(line)
	r := record.Record{Layout: columns, Cells: cells}
	holdsTime := func(what record.Role) bool { return c.isTime(r.Get(what)) }
	return whole && len(cells) == c.table.Width && slices.ContainsFunc([]record.Role{record.Start, record.End, record.StartDay}, holdsTime)
}
