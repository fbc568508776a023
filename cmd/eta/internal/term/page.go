package term

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"github.com/rivo/uniseg"
	xterm "golang.org/x/term"
)

// The second screen, with no cursor and no wrapping, and the way back.
const enterPage, leavePage = "\x1b[?1049h\x1b[?25l\x1b[?7l", "\x1b[?7h\x1b[?25h\x1b[?1049l"

// Page is the whole terminal, borrowed for a display that is redrawn.
type Page struct {
	// Quit is closed when the user presses q, Ctrl-C or Ctrl-D.
	Quit   chan struct{}
	screen *Screen
	modes  *xterm.State
	shown  string
}

// OpenPage takes over the terminal until Close.
func OpenPage(screen *Screen) *Page {
	page := &Page{Quit: make(chan struct{}), screen: screen}
	if modes, err := xterm.MakeRaw(int(os.Stdin.Fd())); err == nil { // otherwise there is no keyboard
		page.modes = modes
		go page.awaitQuit()
	}
	screen.Put(enterPage)
	return page
}

func (p *Page) awaitQuit() {
	defer close(p.Quit)
	for keys := bufio.NewReader(os.Stdin); ; {
		if key, _, err := keys.ReadRune(); err != nil || strings.ContainsRune("qQ\x03\x04", key) {
			return
		}
	}
}

// Draw shows what paint writes, over a hint on the last row. Nothing is cleared first, so nothing flickers.
func (p *Page) Draw(paint func(*Screen)) error {
	var text strings.Builder
	draft := *p.screen
	draft.Writer = bufio.NewWriter(&text)
	paint(&draft)
	_ = draft.Flush() // it writes to memory

	columns, rows := p.screen.Size()
	lines := strings.Split(strings.TrimSuffix(text.String(), "\n"), "\n")
	hint := "q quits"
	if p.modes == nil {
		hint = "Ctrl-C quits"
	}
	if room := rows - 1; room > 0 && len(lines) > room {
		lines, hint = lines[:room], fmt.Sprintf("%d more below · %s", len(lines)-room, hint)
	}
	lines = append(lines, make([]string, max(rows-1-len(lines), 0))...)
	lines = append(lines, p.screen.Paint(Dim, Fit(hint, columns)))
	for i, line := range lines {
		// Padding overwrites the old row; an erase after a full row would take its last character.
		lines[i] = line + strings.Repeat(" ", max(columns-visibleWidth(line), 0))
	}
	if frame := "\x1b[H" + strings.Join(lines, "\r\n"); frame != p.shown {
		p.shown = frame
		p.screen.Put(frame)
	}
	return p.screen.Flush()
}

// visibleWidth measures a line without the style codes that Paint put in it.
func visibleWidth(line string) (width int) {
	for i, part := range strings.Split(line, "\x1b[") {
		if i > 0 {
			_, part, _ = strings.Cut(part, "m")
		}
		width += uniseg.StringWidth(part)
	}
	return width
}

// Close puts the terminal back as it was.
func (p *Page) Close() {
	p.screen.Put(leavePage)
	_ = p.screen.Flush() // the terminal may have gone
	if p.modes != nil {
		_ = xterm.Restore(int(os.Stdin.Fd()), p.modes)
	}
}
