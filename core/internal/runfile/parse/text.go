// Package parse reads the text of one cell: a moment, a length of time or a number, as people and programs write them.
package parse

import (
	"strings"
	"unicode"
)

// Words splits "runStartedAt" or "Duration (ms)" into lower-case words.
func Words(name string) []string {
	var spaced strings.Builder
	var last rune
	for _, r := range name {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '%' && r != '#' {
			r = ' '
		} else if unicode.IsUpper(r) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		last = r
	}
	return strings.Fields(spaced.String())
}

// Among reports whether word is in a list that has a space on each side of every entry.
func Among(list, word string) bool { return strings.Contains(list, " "+word+" ") }

// Span splits text after its leading characters from set.
func Span(text, set string) (head, rest string) {
	rest = strings.TrimLeft(text, set)
	return text[:len(text)-len(rest)], rest
}

// Trim takes off white space, and the NUL bytes that some programs pad a cell with.
func Trim(cell string) string { return strings.TrimSpace(strings.TrimRight(cell, "\x00")) }

// IsMissing is true of the usual ways to write "no value".
func IsMissing(text string) bool {
	return len(text) < 8 && Among(" - -- – — n/a #n/a na nan nat null none unknown ", strings.ToLower(text)) ||
		strings.HasPrefix(text, "0001-01-01")
}
