// Package term shows answers on a terminal: text, tables, plots and progress.
package term

import (
	"bufio"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	xterm "golang.org/x/term"
)

// Style is an ANSI graphic rendition.
type Style string

// The styles.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "31"
	Yellow Style = "33"
	Cyan   Style = "36"
)

// Screen is a buffered output stream that knows whether a person is looking at it.
type Screen struct {
	*bufio.Writer
	// Terminal is false for a pipe or a file.
	Terminal bool
	// Colour says whether styles are written.
	Colour bool
	file   *os.File
}

// NewScreen wraps standard output or standard error.
func NewScreen(file *os.File) *Screen {
	terminal := xterm.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
	return &Screen{Writer: bufio.NewWriter(file), Terminal: terminal, Colour: terminal && os.Getenv("NO_COLOR") == "", file: file}
}

// Size is the terminal's columns and rows, or zeros when this is no terminal.
func (s *Screen) Size() (columns, rows int) {
	columns, rows, _ = xterm.GetSize(int(s.file.Fd())) // an error gives zeros
	return columns, rows
}

// Width is the number of columns, or zero when lines may be any length.
func (s *Screen) Width() int {
	columns, _ := s.Size()
	return columns
}

// Paint escapes text and styles it.
func (s *Screen) Paint(style Style, text string) string {
	text = Escape(text)
	if !s.Colour || style == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}

// Put writes text as it is. A write error shows at Flush.
func (s *Screen) Put(text ...string) {
	for _, part := range text {
		_, _ = s.WriteString(part)
	}
}

// Line writes one escaped line, broken between words on a terminal that is too narrow for it.
func (s *Screen) Line(style Style, text string) {
	for _, row := range wrap(Escape(text), s.Width()) {
		s.Put(s.Paint(style, row), "\n")
	}
}

// Linef is Line with formatting.
func (s *Screen) Linef(style Style, format string, values ...any) {
	s.Line(style, fmt.Sprintf(format, values...))
}

// List writes short phrases after a heading, and breaks a line only between them.
func (s *Screen) List(style Style, heading string, phrases []string) {
	row := heading
	for i, phrase := range phrases {
		if i < len(phrases)-1 {
			phrase += ","
		}
		if width := s.Width(); width > 0 && uniseg.StringWidth(row+" "+phrase) > width {
			s.Line(style, row)
			row = " "
		}
		row += " " + phrase
	}
	s.Line(style, row)
}

// Escape spells out the characters with which a user's text could drive a terminal or reorder a line.
func Escape(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			escaped.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

// wrap indents the rows after the first, so that each line's start stands out.
func wrap(text string, width int) (rows []string) {
	if width <= 0 || uniseg.StringWidth(text) <= width {
		return []string{text}
	}
	words := wordsOf(text)
	row, indent := words[0], indentOf(text)
	for _, word := range words[1:] {
		if uniseg.StringWidth(row+" "+word) > width && strings.TrimSpace(row) != "" {
			rows = append(rows, strings.TrimRight(row, " "))
			row = indent + " "
		}
		row += " " + word
	}
	return append(rows, row)
}

// unbroken matches what reads as one word: "3:55 PM", "2 h 15 min", "Dec 18", "9 in 10".
const unbroken = `\b(9 in 10|\d+ (AM|PM|s|min|h|days?)( \d+ (s|min|h))?|(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) \d+)\b`

// wordsOf splits escaped text where a row may end.
func wordsOf(text string) []string {
	const glue = "\x00"
	text = regexp.MustCompile(unbroken).ReplaceAllStringFunc(text, strings.NewReplacer(" ", glue).Replace)
	words := strings.Split(text, " ")
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, glue, " ")
	}
	return words
}

func indentOf(text string) string { return text[:len(text)-len(strings.TrimLeft(text, " "))] }

// Fit cuts escaped text to a number of columns, marking the cut. A width of zero cuts nothing.
func Fit(text string, width int) string {
	if width <= 0 || uniseg.StringWidth(text) <= width {
		return text
	}
	var kept strings.Builder
	used := 1 // the mark
	clusters := uniseg.NewGraphemes(text)
	for clusters.Next() {
		used += clusters.Width()
		if used > width {
			break
		}
		kept.WriteString(clusters.Str())
	}
	return kept.String() + "…"
}

// InputIsTerminal reports whether reading standard input would wait for a person.
func InputIsTerminal() bool { return xterm.IsTerminal(int(os.Stdin.Fd())) }
