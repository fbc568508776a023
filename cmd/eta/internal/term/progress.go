package term

import (
	"fmt"
	"time"
)

// Progress reports on long work and stays silent about quick work.
type Progress struct {
	screen *Screen
	next   time.Time
	drawn  bool
}

const (
	quietFor = 500 * time.Millisecond
	// A terminal redraws one row; a log gets a new line, and so far fewer.
	redrawEvery, logEvery = 100 * time.Millisecond, 5 * time.Second
)

// NewProgress starts the clock on some work.
func NewProgress(screen *Screen) *Progress {
	return &Progress{screen: screen, next: time.Now().Add(quietFor)}
}

// Show replaces the report, if it is time to.
func (p *Progress) Show(format string, values ...any) {
	now := time.Now()
	if now.Before(p.next) {
		return
	}
	text := Escape(fmt.Sprintf(format, values...))
	if p.screen.Terminal {
		p.screen.Put(ClearRow, Fit(text, p.screen.Width()-1))
		p.next, p.drawn = now.Add(redrawEvery), true
	} else {
		p.screen.Put(text, "\n")
		p.next = now.Add(logEvery)
	}
	_ = p.screen.Flush() // progress is not worth failing the work for
}

// Done takes the report off the terminal.
func (p *Progress) Done() {
	if p.drawn {
		p.screen.Put(ClearRow)
		_ = p.screen.Flush()
	}
}

// ClearRow empties the cursor's row and returns to its start.
const ClearRow = "\r\x1b[K"
