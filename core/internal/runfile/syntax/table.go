package syntax

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/eta/eta/core/internal/request"
)

// MaxRowBytes bounds a line, and a quoted cell of many lines.
const MaxRowBytes = 1 << 20

// Table splits text into rows. Unlike encoding/csv it takes lone CR line ends, bounds a row's size,
// and allows a stray quote without letting an unclosed one swallow the rows below.
type Table struct {
	Lines     *bufio.Scanner
	Line      int
	Separator string
	Ruler     ruler // in place of a separator
	Cells     []string
	Width     int      // of the header
	waiting   []byte   // the line that has no end yet
	inRow     bool     // a quoted cell has run past its line
	Text      string   // the line at hand
	again     []string // lines to read again, which a stray quote had taken
	// leading may cut a whole value off the start of an unended or spoilt line above the header.
	leading func(line []byte) []byte
}

// NewTable starts above the header, with no separator chosen.
func NewTable(text io.Reader, leading func(line []byte) []byte) *Table {
	t := &Table{Lines: bufio.NewScanner(text), leading: leading}
	t.Lines.Buffer(nil, MaxRowBytes)
	t.Lines.Split(t.nextLine)
	return t
}

// SplitAlone gives the cells of a line, unless it needs the lines below to close a quote.
func (t *Table) SplitAlone(line string) (cells []string, whole bool) {
	row := Table{Separator: t.Separator, Ruler: t.Ruler}
	err := row.split(line, func() bool { return false })
	return row.Cells, err == nil
}

// TookOnly reports whether the row that failed to split had that line alone.
func (t *Table) TookOnly(line int) bool { return t.Line == line && len(t.again) == 0 }

// Scan moves to the next line.
func (t *Table) Scan() bool {
	t.Line++
	if len(t.again) > 0 {
		t.Text, t.again = t.again[0], t.again[1:]
		return true
	}
	found := t.Lines.Scan()
	t.Text = t.Lines.Text()
	return found
}

// SplitRow splits the line at hand. If a quote in it is never closed, the lines below are rows of their own.
func (t *Table) SplitRow(isRow func(line string) bool) error {
	at := t.Line
	t.inRow = true
	var runOn []string
	err := t.split(t.Text, func() bool {
		if len(t.again) > 0 || !t.Scan() { // no line is read more than twice
			return false
		}
		runOn = append(runOn, t.Text)
		return !isRow(t.Text)
	})
	t.inRow = false
	if err != nil && t.Err() == nil {
		t.Line = at
		t.again = append(t.again, runOn...)
	}
	return err
}

// Err says why Scan stopped, unless the file has ended.
func (t *Table) Err() error {
	if errors.Is(t.Lines.Err(), bufio.ErrTooLong) {
		return request.Errorf(request.LimitExceeded, "line %d is longer than %d MiB", t.Line, MaxRowBytes>>20)
	}
	return t.Lines.Err()
}

// split fills t.cells, calling more while a quoted cell runs on to the next line.
func (t *Table) split(rest string, more func() bool) error {
	if t.Ruler != nil {
		return t.splitFixed(rest)
	}
	t.Cells = t.Cells[:0]
	for {
		if body, quoted := strings.CutPrefix(strings.TrimLeft(rest, " "), `"`); quoted {
			before := t.Line
			cell, after, closed := t.unquote(body, more)
			if len(cell) > MaxRowBytes && !closed {
				return fmt.Errorf("it opens a quote that is not closed within %d MiB; close or remove the quote", MaxRowBytes>>20)
			}
			after = strings.TrimLeft(after, " \r\n")
			next, separated := strings.CutPrefix(after, t.Separator)
			if closed && (separated || after == "") {
				t.Cells, rest = append(t.Cells, cell), next
				if !separated {
					return nil
				}
				continue
			}
			if !closed || t.Line != before {
				return errors.New("it opens a quote that is never closed; close or remove the quote")
			}
		}
		cell, next, separated := strings.Cut(rest, t.Separator)
		if !separated {
			t.Cells = append(t.Cells, strings.TrimRight(cell, "\r\n"))
			return nil
		}
		t.Cells, rest = append(t.Cells, cell), next
	}
}

func (t *Table) unquote(rest string, more func() bool) (cell, after string, closed bool) {
	var text strings.Builder
	for text.Len() <= MaxRowBytes {
		part, next, found := strings.Cut(rest, `"`)
		text.WriteString(part)
		switch {
		case !found && !more():
			return "", "", false
		case !found:
			rest = t.Text
		case strings.HasPrefix(next, `"`):
			text.WriteByte('"')
			rest = next[1:]
		default:
			return text.String(), next, true
		}
	}
	return text.String(), "", false
}

func (t *Table) nextLine(data []byte, atEOF bool) (int, []byte, error) {
	size, line, err := splitLines(data, atEOF)
	t.waiting = t.waiting[:0]
	sofar := line
	if size == 0 {
		sofar = data
	}
	if t.Width == 0 && bytes.Contains(sofar, []byte("}")) && (size == 0 || !json.Valid(line)) {
		if value := t.leading(sofar); value != nil {
			return len(value), value, nil
		}
	}
	if size == 0 {
		t.waiting = append(t.waiting, data...)
	}
	return size, line, err
}

// HoldsWholeRow is true when the line that has no end yet has all its cells.
func (t *Table) HoldsWholeRow() bool {
	cells, whole := t.SplitAlone(string(t.waiting))
	return whole && !t.inRow && len(cells) >= t.Width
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

// HasContent is false of the cells of empty rows, rules and code fences.
func HasContent(cell string) bool { return strings.Trim(cell, " \t\r\n,;|\"-:+=`") != "" }
