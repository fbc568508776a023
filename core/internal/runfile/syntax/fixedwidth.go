package syntax

import (
	"errors"
	"strings"

	"github.com/eta/eta/core/internal/runfile/parse"
)

// ruler is the line of dashes below the header of a fixed-width table, such as sacct prints.
// It has a run of dashes for each column.
type ruler []struct{ from, to int }

// RulerOf is nil for any other line.
func RulerOf(line string) (columns ruler) {
	line = strings.TrimRight(line, " \r\n")
	if strings.Trim(line, "- ") != "" {
		return nil
	}
	for rest := line; rest != ""; {
		rest = strings.TrimLeft(rest, " ")
		from := len(line) - len(rest)
		rest = strings.TrimLeft(rest, "-")
		columns = append(columns, struct{ from, to int }{from, len(line) - len(rest)})
	}
	return columns
}

// GoBy takes the ruler in place of a separator.
func (t *Table) GoBy(columns ruler, header string) error {
	t.Ruler, t.Separator = columns, ""
	if _, fits := columns.Cells(header); !fits || strings.Contains(header, "\x1b") {
		return parse.BadFile("the header does not line up with the dashes in line %d; export it again, without colours or edits", t.Line)
	}
	return nil
}

func (t *Table) splitFixed(line string) error {
	cells, fits := t.Ruler.Cells(line)
	t.Cells = cells
	if !fits && HasContent(line) {
		return errors.New("it does not line up with the header; export it again, with separators (for sacct, -P)")
	}
	return nil
}

// Cells cuts a line at the columns' edges. One that is out of line, as after an editor changed its spaces,
// is cut at its spaces, and fits only if that gives a cell for each column.
func (columns ruler) Cells(line string) (cells []string, fits bool) {
	line = strings.TrimRight(line, " \t\r\n")
	part := func(from, to int) string { return strings.TrimSpace(line[min(from, len(line)):min(to, len(line))]) }
	for i, column := range columns {
		next := max(len(line), column.to)
		if i+1 < len(columns) {
			next = columns[i+1].from
		}
		if part(column.to, next) != "" || part(0, columns[0].from) != "" {
			cells = strings.Fields(line)
			return cells, len(cells) == len(columns)
		}
		cells = append(cells, part(column.from, column.to))
	}
	return cells, true
}
