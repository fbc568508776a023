package runfile

import "strings"

// record is one row or object.
type record struct {
	*layout
	cells []string
}

func (r record) cell(i int) string {
	if i < 0 || i >= len(r.cells) {
		return ""
	}
	return r.cells[i]
}

func (r record) get(what role) string { return trim(r.cell(r.column[what])) }

func (r record) named(key string) string {
	if i, ok := r.index[key]; ok {
		return r.cell(i)
	}
	return ""
}

// value is like get, but empty for the usual ways to write "no value".
func (r record) value(what role) string {
	text := r.get(what)
	if len(text) < 8 && among(" - -- – — n/a #n/a na nan nat null none unknown ", strings.ToLower(text)) || strings.HasPrefix(text, "0001-01-01") {
		return ""
	}
	return text
}

func trim(cell string) string { return strings.TrimSpace(strings.TrimRight(cell, "\x00")) }
