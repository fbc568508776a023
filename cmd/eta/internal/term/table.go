package term

import (
	"strings"

	"github.com/rivo/uniseg"
)

// Column describes one column of a table.
type Column struct {
	Title string
	Right bool
	// Spare columns go when the terminal is too narrow, the highest number first. Zero always stays.
	Spare int
	// Whole puts a first cell that does not fit on a row of its own, in place of cutting it.
	Whole bool
}

// Cell is a run of text in several styles.
type Cell []Span

// Span is text in one style.
type Span struct {
	Style Style
	Text  string
}

// Text makes a cell of one style.
func Text(style Style, text string) Cell { return Cell{{style, text}} }

// Width is the number of columns that the cell takes.
func (c Cell) Width() (width int) {
	for _, span := range c {
		width += uniseg.StringWidth(Escape(span.Text))
	}
	return width
}

// fit cuts a cell to a number of columns. A width of zero cuts nothing.
func (c Cell) fit(width int) (kept Cell) {
	if width <= 0 {
		return c
	}
	for _, span := range c {
		if room := width - kept.Width(); room > 0 {
			kept = append(kept, Span{span.Style, Fit(Escape(span.Text), room)})
		}
	}
	return kept
}

const (
	columnGap = 2
	// minNameWidth is how far the first column is cut before any other is dropped.
	minNameWidth = 16
)

// Table writes aligned rows under a header. The first column is the one that is cut to fit.
// A row of one cell spans the columns.
func (s *Screen) Table(columns []Column, rows [][]Cell) {
	header := make([]Cell, len(columns))
	for i, column := range columns {
		header[i] = Text(Dim, column.Title)
	}
	rows = append([][]Cell{header}, rows...)
	widths := make([]int, len(columns))
	for _, row := range rows {
		if len(row) == 1 && len(columns) > 1 {
			continue
		}
		for i, cell := range row {
			widths[i] = max(widths[i], cell.Width())
		}
	}
	narrow(columns, widths, s.Width())
	for _, row := range rows {
		if len(row) == 1 && len(columns) > 1 {
			s.Put(s.render(row[0].fit(s.Width())), "\n")
			continue
		}
		if columns[0].Whole && row[0].Width() > widths[0] {
			s.Put(s.render(row[0]), "\n")
			row = append([]Cell{nil}, row[1:]...)
		}
		var cells []string
		for i, cell := range row {
			if widths[i] > 0 {
				cells = append(cells, s.pad(cell, widths[i], columns[i].Right))
			}
		}
		s.Put(strings.TrimRight(strings.Join(cells, strings.Repeat(" ", columnGap)), " "), "\n")
	}
}

// narrow shrinks widths to fit a limit. A dropped column's width becomes zero.
func narrow(columns []Column, widths []int, limit int) {
	least := min(widths[0], minNameWidth)
	if columns[0].Whole {
		least = min(widths[0], minNameWidth/2)
	}
	for limit > 0 {
		others, sparest := 0, 0
		for i := 1; i < len(widths); i++ {
			if widths[i] > 0 {
				others += widths[i] + columnGap
				if columns[i].Spare > columns[sparest].Spare {
					sparest = i
				}
			}
		}
		if room := limit - others; room >= least || sparest == 0 {
			widths[0] = min(widths[0], max(room, 2))
			return
		}
		widths[sparest] = 0
	}
}

func (s *Screen) pad(cell Cell, width int, right bool) string {
	if cell.Width() > width {
		cell = Text(cell[0].Style, Fit(Escape(cell[0].Text), width))
	}
	padding := strings.Repeat(" ", max(width-cell.Width(), 0))
	if right {
		return padding + s.render(cell)
	}
	return s.render(cell) + padding
}

// render escapes and styles a cell.
func (s *Screen) render(cell Cell) string {
	var text strings.Builder
	for _, span := range cell {
		text.WriteString(s.Paint(span.Style, span.Text))
	}
	return text.String()
}

// Row makes a row of plain cells.
func Row(texts ...string) (row []Cell) {
	for _, text := range texts {
		row = append(row, Text(Plain, text))
	}
	return row
}
