package term

import (
	"fmt"
	"slices"
	"time"

	"github.com/eta/eta/core"
)

const (
	saveCursor, restoreCursor = "\x1b7", "\x1b8"
	// These two move by a row and keep the column; rowDown scrolls when it must.
	rowDown, rowUp = "\x1bD", "\x1b[A"
	scrollAllRows  = "\x1b[r"
	clearBelow     = "\r\x1b[J"

	minFooterRows = 3
)

// Footer keeps the terminal's last row for a countdown while another program writes to the rows above.
// That program's output never passes through eta, so it keeps its terminal and its order.
type Footer struct {
	// Remark, if there is one, comes before the run's name.
	Remark string

	screen *Screen
	// columns and rows are the size at which the row was reserved, or zeros when it is not.
	columns, rows int
	shown         string
	shownAt       time.Time
}

// NewFooter reserves nothing until the first Show.
func NewFooter(screen *Screen) *Footer { return &Footer{screen: screen} }

// Show brings the row up to date, or gives it back while another program is drawing the screen.
func (f *Footer) Show(view core.RunEstimateView, now time.Time) {
	columns, rows := f.screen.Size()
	if !f.screen.Terminal || rows < minFooterRows || !f.screen.scrollsPlainly() {
		f.Hide()
		return
	}
	text := f.screen.render(footerText(view, f.Remark, now, columns-1))
	if columns != f.columns || rows != f.rows {
		// Make sure of a row under the cursor, and wipe what a resize left there.
		f.screen.Put(saveCursor, scrollAllRows, restoreCursor, rowDown, saveCursor, clearBelow, restoreCursor, rowUp)
	} else if text == f.shown && now.Sub(f.shownAt) < time.Second { // a cleared screen gets its row back
		return
	}
	f.columns = columns
	f.rows = rows
	f.shown = text
	f.shownAt = now
	f.screen.Put(saveCursor, fmt.Sprintf("\x1b[1;%dr\x1b[%dH\x1b[m", rows-1, rows), ClearRow, text, restoreCursor)
	_ = f.screen.Flush() // a countdown is not worth failing the command for
}

// Hide empties the row and lets it scroll again.
func (f *Footer) Hide() {
	if f.rows == 0 {
		return
	}
	f.screen.Put(saveCursor, scrollAllRows)
	if columns, rows := f.screen.Size(); columns == f.columns && rows == f.rows {
		f.screen.Put(fmt.Sprintf("\x1b[%dH\x1b[m", rows), ClearRow)
	}
	f.screen.Put(restoreCursor)
	_ = f.screen.Flush() // as in Show
	f.columns, f.rows = 0, 0
}

// footerText fits a width. The name is cut first. To keep a remark whole, the time so far goes, and then the late mark.
func footerText(view core.RunEstimateView, remark string, now time.Time, width int) Cell {
	chip := append(Text(Dim, "eta "), Chip(view, now)...)
	late := lateMark(view, now)
	detail := Text(Dim, " · "+workedText(core.EstimateReadout(view, now))+" so far")
	if !view.Estimated() {
		chip = append(chip, Span{Dim, " so far"})
		late = nil
		detail = Text(Dim, ", no estimate yet")
	}
	name := Text(Dim, " · "+runName(view))
	if remark == "" {
		return slices.Concat(chip, late, detail, name).fit(width)
	}

	remarked := Text(Plain, " · "+remark)
	text := slices.Concat(chip, late, detail, remarked)
	if text.Width() > width {
		text = slices.Concat(chip, late, remarked)
	}
	if text.Width() > width {
		text = slices.Concat(chip, remarked)
	}
	return slices.Concat(text, name).fit(width)
}
