// Package record says what a row or an object holds: which of its cells is the start, the length, the outcome and so on.
package record

import (
	"slices"

	"github.com/eta/eta/core/internal/runfile/parse"
	"github.com/eta/eta/core/internal/runfile/secrets"
	"github.com/eta/eta/core/internal/runfile/syntax"
	"github.com/eta/eta/internal/runcsv"
)

// Record is one row or object.
type Record struct {
	*Layout
	Cells []string
	Kinds []syntax.Kind // one for each cell of a JSON object
}

// Kind gives a cell's JSON type, if it has one.
func (r Record) Kind(i int) syntax.Kind {
	if i >= len(r.Kinds) {
		return syntax.Untyped
	}
	return r.Kinds[i]
}

// Cell is empty for a column that the record lacks.
func (r Record) Cell(i int) string {
	if i < 0 || i >= len(r.Cells) {
		return ""
	}
	return r.Cells[i]
}

// Get is the trimmed cell in a role.
func (r Record) Get(what Role) string { return parse.Trim(r.Cell(r.Column[what])) }

// Named is the cell of the column with this key, or empty.
func (r Record) Named(key string) string {
	if i, ok := r.Index[key]; ok {
		return r.Cell(i)
	}
	return ""
}

// Value is like get, but empty for the usual ways to write "no value".
func (r Record) Value(what Role) string {
	text := r.Get(what)
	if parse.IsMissing(text) {
		return ""
	}
	return text
}

// Text is a cell that will be stored.
func (r Record) Text(column int) string {
	text := parse.Trim(r.Cell(column))
	if parse.Among(secrets.CommandNames, r.Keys[column]) {
		return secrets.Hide(text)
	}
	return text
}

// Name is the item's or the batch's cell.
func (r Record) Name(what Role) string {
	switch column := r.Column[what]; {
	case column < 0 || r.Kind(column) == syntax.Nested:
		return ""
	case r.Tool.IsEta && r.Guarded:
		return runcsv.Unguard(r.Cell(column))
	case r.Tool.IsEta:
		return r.Cell(column)
	default:
		return r.Text(column)
	}
}

// Parent is the members of the JSON object around a list of records that come before the list.
type Parent struct{ Names, Cells []string }

// Named gives the member with exactly this name, or "".
func (p Parent) Named(name string) string {
	if i := slices.Index(p.Names, name); i >= 0 {
		return p.Cells[i]
	}
	return ""
}

// Members gives a row of a table, too, as an object.
func (r Record) Members() syntax.Members {
	if r.Kinds != nil {
		return syntax.Members{Names: r.Names, Cells: r.Cells, Kinds: r.Kinds}
	}
	size := min(len(r.Names), len(r.Cells))
	return syntax.Members{Names: r.Names[:size], Cells: r.Cells[:size], Kinds: make([]syntax.Kind, size)}
}

// Nested gives the value at a dotted path in a JSON record.
func (r Record) Nested(path string) string {
	if r.Kinds == nil {
		return ""
	}
	cell, _, _ := r.Members().Reach(path, false)
	return cell
}

// IsFilled reports whether a column holds a plain value.
func (r Record) IsFilled(column int) bool {
	text := parse.Trim(r.Cell(column))
	return text != "" && !parse.IsMissing(text) && r.Kind(column) != syntax.Nested
}
