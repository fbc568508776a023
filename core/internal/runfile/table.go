package runfile

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/eta/eta/core/internal/request"
)

const (
	maxRowBytes   = 1 << 20
	maxTitleLines = 100
)

// table splits text into rows. Unlike encoding/csv it takes lone CR line ends, bounds a row's size,
// and allows a stray quote without letting an unclosed one swallow the rows below.
type table struct {
	lines     *bufio.Scanner
	line      int
	separator string
	ruler     ruler // in place of a separator
	cells     []string
	width     int      // of the header
	waiting   []byte   // the line that has no end yet
	inRow     bool     // a quoted cell has run past its line
	text      string   // the line at hand
	again     []string // lines to read again, which a stray quote had taken
}

func readTable(text io.Reader, c *collector) error {
	t := &table{lines: bufio.NewScanner(text)}
	t.lines.Buffer(nil, maxRowBytes)
	t.lines.Split(t.nextLine)
	c.counting = "line"
	columns, err := t.findHeader(c)
	if err != nil {
		return err
	}
	if columns == nil {
		c.line = t.line
		return readJSON(&eventLines{lines: t.lines, rest: t.lines.Bytes()}, c)
	}
	t.width = len(columns.names)
	c.table = t
	c.result.Format = map[string]string{
		",": "CSV", ";": "CSV with semicolons", "\t": "TSV", "|": "table with pipes", "": "fixed-width table",
	}[t.separator]
	columns.fixedWidth = t.ruler != nil
	c.numbers.pointIsUsual = t.separator == "," || columns.tool.usesPoint
	columns.guarded = true
	c.adopt(columns)
	for first := true; t.scan(); {
		at := t.line
		if err := t.splitRow(func(line string) bool { return c.isRow(line, columns) }); err != nil {
			if t.err() != nil || c.closing && t.line == at && len(t.again) == 0 {
				break
			}
			c.addUnreadableRow(at, err)
			continue
		}
		if c.closing && len(t.cells) < t.width { // the writer stopped in the middle of it
			break
		}
		if slices.Equal(t.cells, columns.names) { // cat repeats the header, and another log starts there
			c.logBatch = ""
			continue
		}
		if !slices.ContainsFunc(t.cells, hasContent) {
			continue
		}
		if extra := t.cells[min(len(t.cells), len(columns.names)):]; !columns.tool.raggedRows && slices.ContainsFunc(extra, hasContent) {
			c.addUnreadableRow(at, fmt.Errorf("it has %d cells and the header %d, so a value may hold %q; "+
				"export it with another separator, or put quotes around such values", len(t.cells), t.width, t.separator))
			continue
		}
		if !first || !columns.takeUnits(t.cells) {
			c.add(record{layout: columns, cells: t.cells}, at)
		}
		first = false
	}
	return t.err()
}

// findHeader passes over titles to the first line that, under some separator, names the needed columns.
// It gives no layout if it comes to an event of go test.
func (t *table) findHeader(c *collector) (*layout, error) {
	options := c.options
	nearest, sawJSON := newLayout(nil, options), false
	var nearestSeparator, above string
	for t.line < maxTitleLines && t.scan() {
		line := t.text
		if strings.Contains(line, "\x00") {
			return nil, badFile("the file is not UTF-8 text; unpack it if it is compressed, or save it as CSV UTF-8")
		}
		if isGoEventLine(t.lines.Bytes()) {
			return nil, nil
		}
		if strings.Contains(line, "<testsuite") {
			return nil, badFile("line %d: XML must begin the file; remove the text above it", t.line)
		}
		if ruler := rulerOf(line); len(ruler) > 1 && above != "" {
			columns := ruler.layoutOf(above, options)
			if columns.problem(options) == nil {
				return columns, t.goBy(ruler, above)
			}
			if columns.likeness() > nearest.likeness() {
				nearest, nearestSeparator = columns, ""
			}
		}
		if strings.TrimSpace(line) != "" {
			above = line
		}
		if start := strings.TrimSpace(line); strings.HasPrefix(start, "[") || strings.HasPrefix(start, "{") {
			sawJSON = true
		}
		if sawJSON && strings.Contains(line, `":`) {
			break
		}
		for _, t.separator = range []string{",", "\t", ";", "|"} {
			if t.split(line, func() bool { return false }) != nil {
				continue
			}
			columns := newLayout(slices.Clone(t.cells), options)
			if len(t.cells) > 1 && columns.problem(options) == nil {
				return columns, nil
			}
			if columns.likeness() > nearest.likeness() {
				nearest, nearestSeparator = columns, t.separator
				c.candidates = candidates{}
			} else if t.separator == nearestSeparator {
				for i, cell := range t.cells[:min(len(t.cells), len(nearest.names))] {
					c.notice(nearest.names[i], cell)
				}
			}
		}
	}
	if err := t.err(); err != nil {
		return nil, err
	}
	if sawJSON {
		return nil, badFile("JSON must begin the file; remove the comment, code fence or other text above it")
	}
	if len(nearest.names) < 2 {
		return nil, badFile("found no header row with columns separated by commas, semicolons, tabs or pipes in the first %d lines (for sacct, leave out -n)", maxTitleLines)
	}
	return nil, c.refusal(nearest)
}

func (t *table) scan() bool {
	t.line++
	if len(t.again) > 0 {
		t.text, t.again = t.again[0], t.again[1:]
		return true
	}
	found := t.lines.Scan()
	t.text = t.lines.Text()
	return found
}

// addUnreadableRow takes the row for an item that is over, so that a watch does not wait for it.
func (c *collector) addUnreadableRow(at int, cause error) {
	c.addUnreadable(at, cause)
	c.passOver(entry{verdict: neverRan})
}

// isRow tells a record from a line of a quoted cell, so that a stray quote does not hide the records below it.
func (c *collector) isRow(line string, columns *layout) bool {
	row := table{separator: c.table.separator}
	if columns.tool.own || strings.Count(line, `"`)%2 == 1 || row.split(line, func() bool { return false }) != nil {
		return false
	}
	r := record{layout: columns, cells: row.cells}
	return len(row.cells) == c.table.width && slices.ContainsFunc([]role{start, end, startDay}, func(time role) bool {
		return c.isTime(r.get(time))
	})
}

// splitRow splits the line at hand. If a quote in it is never closed, the lines below are rows of their own.
func (t *table) splitRow(isRow func(line string) bool) error {
	at := t.line
	t.inRow = true
	var runOn []string
	err := t.split(t.text, func() bool {
		if len(t.again) > 0 || !t.scan() { // no line is read more than twice
			return false
		}
		runOn = append(runOn, t.text)
		return !isRow(t.text)
	})
	t.inRow = false
	if err != nil && t.err() == nil {
		t.line = at
		t.again = append(t.again, runOn...)
	}
	return err
}

func (t *table) err() error {
	if errors.Is(t.lines.Err(), bufio.ErrTooLong) {
		return request.Errorf(request.LimitExceeded, "line %d is longer than %d MiB", t.line, maxRowBytes>>20)
	}
	return t.lines.Err()
}

// split fills t.cells, calling more while a quoted cell runs on to the next line.
func (t *table) split(rest string, more func() bool) error {
	if t.ruler != nil {
		return t.splitFixed(rest)
	}
	t.cells = t.cells[:0]
	for {
		if body, quoted := strings.CutPrefix(strings.TrimLeft(rest, " "), `"`); quoted {
			before := t.line
			cell, after, closed := t.unquote(body, more)
			after = strings.TrimLeft(after, " \r\n")
			next, separated := strings.CutPrefix(after, t.separator)
			if closed && (separated || after == "") {
				t.cells, rest = append(t.cells, cell), next
				if !separated {
					return nil
				}
				continue
			}
			if !closed || t.line != before {
				return errors.New("it opens a quote that is never closed; close or remove the quote")
			}
		}
		cell, next, separated := strings.Cut(rest, t.separator)
		if !separated {
			t.cells = append(t.cells, strings.TrimRight(cell, "\r\n"))
			return nil
		}
		t.cells, rest = append(t.cells, cell), next
	}
}

func (t *table) unquote(rest string, more func() bool) (cell, after string, closed bool) {
	var text strings.Builder
	for text.Len() <= maxRowBytes {
		part, next, found := strings.Cut(rest, `"`)
		text.WriteString(part)
		switch {
		case !found && !more():
			return "", "", false
		case !found:
			rest = t.text
		case strings.HasPrefix(next, `"`):
			text.WriteByte('"')
			rest = next[1:]
		default:
			return text.String(), next, true
		}
	}
	return "", "", false
}

func (t *table) nextLine(data []byte, atEOF bool) (int, []byte, error) {
	size, line, err := splitLines(data, atEOF)
	t.waiting = t.waiting[:0]
	sofar := line
	if size == 0 {
		sofar = data
	}
	if t.width == 0 && bytes.Contains(sofar, []byte("}")) && (size == 0 || !json.Valid(line)) {
		if event := leadingGoEvent(sofar); event != nil {
			return len(event), event, nil
		}
	}
	if size == 0 {
		t.waiting = append(t.waiting, data...)
	}
	return size, line, err
}

// holdsWholeRow is true when the line that has no end yet has all its cells.
func (t *table) holdsWholeRow() bool {
	row := table{lines: t.lines, separator: t.separator, ruler: t.ruler}
	err := row.split(string(t.waiting), func() bool { return false })
	return err == nil && !t.inRow && len(row.cells) >= t.width
}

// splitLines keeps each line's end, which is content inside a quoted cell.
func splitLines(data []byte, atEOF bool) (int, []byte, error) {
	end := bytes.IndexAny(data, "\r\n") + 1
	switch {
	case len(data) == 0, !atEOF && (end == 0 || end == len(data) && data[end-1] == '\r'):
		return 0, nil, nil
	case end == 0:
		end = len(data)
	case end < len(data) && data[end-1] == '\r' && data[end] == '\n':
		end++
	}
	return end, data[:end], nil
}

// hasContent is false of the cells of empty rows, rules and code fences.
func hasContent(cell string) bool { return strings.Trim(cell, " \t\r\n,;|\"-:+=`") != "" }
