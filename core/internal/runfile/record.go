package runfile

import (
	"slices"
	"strings"
)

// record is one row or object.
type record struct {
	*layout
	cells []string
	kinds []kind // one for each cell of a JSON object
}

// kind is a cell's type, which a table does not have.
type kind uint8

const (
	untyped kind = iota
	literal      // a JSON number, boolean or null
	quoted
	nested
)

func (r record) kind(i int) kind {
	if i >= len(r.kinds) {
		return untyped
	}
	return r.kinds[i]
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
	if isMissing(text) {
		return ""
	}
	return text
}

func isMissing(text string) bool {
	return len(text) < 8 && among(" - -- – — n/a #n/a na nan nat null none unknown ", strings.ToLower(text)) ||
		strings.HasPrefix(text, "0001-01-01")
}

// text is a cell that will be stored.
func (r record) text(column int) string {
	text := trim(r.cell(column))
	if among(commandNames, r.keys[column]) {
		return withoutSecrets(text)
	}
	return text
}

// name is the item's or the batch's cell.
func (r record) name(what role) string {
	switch column := r.column[what]; {
	case column < 0 || r.kind(column) == nested:
		return ""
	case r.tool.own && r.guarded:
		return unguard(r.cell(column))
	case r.tool.own:
		return r.cell(column)
	default:
		return r.text(column)
	}
}

// parent is the members of the JSON object around a list of records that come before the list.
type parent struct{ names, cells []string }

func (p parent) named(name string) string {
	if i := slices.Index(p.names, name); i >= 0 {
		return p.cells[i]
	}
	return ""
}

func trim(cell string) string { return strings.TrimSpace(strings.TrimRight(cell, "\x00")) }
