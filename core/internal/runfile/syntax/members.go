package syntax

import (
	"math"
	"slices"
	"strings"

	"github.com/eta/eta/core/internal/runfile/parse"
)

// maxPathKeys is how deep eta looks by itself, for a list of records or for a key to suggest.
const maxPathKeys = 6

// Members is the content of a JSON object, or of a list, whose names are "0", "1" and so on.
type Members struct {
	Names, Cells []string
	Kinds        []Kind
	isList       bool
}

// Add appends a member.
func (m *Members) Add(name, cell string, kind Kind) {
	m.Names = append(m.Names, name)
	m.Cells = append(m.Cells, cell)
	m.Kinds = append(m.Kinds, kind)
}

// Open gives the members of a nested cell. Any other cell has none.
func (m Members) Open(i int) Members { return m.openFirst(i, math.MaxInt) }

func (m Members) openFirst(i, most int) Members {
	if m.Kinds[i] != Nested || m.Cells[i] == "" { // a list that was streamed leaves an empty cell
		return Members{}
	}
	return firstMembersOf(m.Cells[i], 0, most)
}

// holdsRecords is true of a list, or of objects that are filed under their ids.
func (m Members) holdsRecords() bool {
	isWord := func(name string) bool { return !strings.ContainsAny(name, parse.Digits) }
	isPlain := func(kind Kind) bool { return kind != Nested }
	return m.isList || len(m.Names) > 0 && !slices.ContainsFunc(m.Names, isWord) && !slices.ContainsFunc(m.Kinds, isPlain)
}

// Reach follows a dotted path. Where it gives no index into a list, the first member that has a value counts, or the last.
func (m Members) Reach(path string, last bool) (cell string, of Kind, found bool) {
	for i, name := range m.Names {
		rest, leads := Below(path, name)
		if !leads {
			continue
		}
		if rest == "" && (m.Kinds[i] != Nested || !strings.HasPrefix(m.Cells[i], "[")) {
			return m.Cells[i], m.Kinds[i], true
		}
		cell, of, found = m.Open(i).Reach(rest, last)
		if found {
			return cell, of, true
		}
	}
	if !m.isList {
		return "", Literal, false
	}
	for i := range m.Names {
		if last {
			i = len(m.Names) - 1 - i
		}
		if path == "" {
			return m.Cells[i], m.Kinds[i], true
		}
		cell, of, _ = m.Open(i).Reach(path, last)
		if cell != "" {
			return cell, of, true
		}
	}
	return "", Literal, false
}

// Below gives what follows head in a path, in any letter case.
func Below(path, head string) (rest string, leads bool) {
	if head == "" || len(path) < len(head) || !strings.EqualFold(path[:len(head)], head) {
		return "", false
	}
	rest, dotted := strings.CutPrefix(path[len(head):], ".")
	return rest, dotted || rest == ""
}

// JoinPath adds a key to a dotted path, which may be empty.
func JoinPath(head, name string) string { return strings.TrimPrefix(head+"."+name, ".") }

// Dotted gives jq's spelling of a path, such as .timing[0].started_at, as timing.0.started_at.
func Dotted(path string) string {
	return strings.TrimPrefix(strings.NewReplacer("[]", "", "[", ".", "]", "").Replace(path), ".")
}

// EachValue visits the plain values by their paths, and of a list only the first few members.
func (m Members) EachValue(head string, depth int, visit func(path, cell string)) {
	const few, mostKeys = 3, 10_000
	many := depth > 0 && m.holdsRecords()
	for i, name := range m.Names {
		path := JoinPath(head, name)
		if many {
			path = head
		}
		switch {
		case many && i == few:
			return
		case m.Kinds[i] != Nested && !many:
			visit(path, m.Cells[i])
		case depth < maxPathKeys:
			m.openFirst(i, mostKeys).EachValue(path, depth+1, visit)
		}
	}
}

// EachList visits the lists that lie in no other list.
func (m Members) EachList(head string, depth int, visit func(path string, list Members)) {
	// No run is shorter than 16 bytes, so a value with more members holds something else, such as measurements.
	const tooManyForRuns = MaxValueBytes / 16
	for i, name := range m.Names {
		inner := m.openFirst(i, tooManyForRuns)
		switch {
		case len(inner.Names) == tooManyForRuns:
		case inner.holdsRecords():
			visit(JoinPath(head, name), inner)
		case depth < maxPathKeys:
			inner.EachList(JoinPath(head, name), depth+1, visit)
		}
	}
}

// Kind is a cell's type, which a table does not have.
type Kind uint8

const (
	Untyped Kind = iota
	Literal      // a JSON number, boolean or null
	Quoted
	Nested
)
