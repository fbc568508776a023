package runfile

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// maxPathKeys is how deep eta looks by itself, for a list of records or for a key to suggest.
const maxPathKeys = 6

// members is the content of a JSON object, or of a list, whose names are "0", "1" and so on.
type members struct {
	names, cells []string
	kinds        []kind
	isList       bool
}

func (m *members) add(name, cell string, kind kind) {
	m.names = append(m.names, name)
	m.cells = append(m.cells, cell)
	m.kinds = append(m.kinds, kind)
}

// open gives the members of a nested cell. Any other cell has none.
func (m members) open(i int) members {
	if m.kinds[i] != nested || m.cells[i] == "" { // a list that was streamed leaves an empty cell
		return members{}
	}
	return membersOf(m.cells[i], 0)
}

// membersOf cuts up a valid JSON object or list, with room for so many members. They share its text.
func membersOf(valid string, room int) members {
	texts := make([]string, 2*room)
	m := members{names: texts[:0:room], cells: texts[room:room], kinds: make([]kind, 0, room), isList: valid[0] == '['}
	rest := skipPunctuation(valid[1:])
	for rest[0] != '}' && rest[0] != ']' {
		var name, value string
		if m.isList {
			name = strconv.Itoa(len(m.names))
		} else {
			name, rest = cutValue(rest)
			name, _ = cellOf(name)
		}
		value, rest = cutValue(rest)
		cell, kind := cellOf(value)
		m.add(name, cell, kind)
	}
	return m
}

// cutValue takes the first value off the rest of a valid object or list, with the punctuation after it.
func cutValue(text string) (value, rest string) {
	end := 0
	switch text[0] {
	case '"':
		end = stringEnd(text, 0)
	case '{', '[':
		end = bracketsEnd(text)
	default:
		for !isPunctuation(text[end]) && text[end] != '}' && text[end] != ']' {
			end++
		}
	}
	return text[:end], skipPunctuation(text[end:])
}

func stringEnd(text string, opening int) int {
	at := opening + 1
	for ; text[at] != '"'; at++ {
		if text[at] == '\\' {
			at++
		}
	}
	return at + 1
}

func bracketsEnd(text string) int {
	depth := 1
	at := 1
	for ; depth > 0; at++ {
		switch text[at] {
		case '"':
			at = stringEnd(text, at) - 1
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
	}
	return at
}

func isPunctuation(b byte) bool { return b <= ' ' || b == ',' || b == ':' }

func skipPunctuation(text string) string {
	for isPunctuation(text[0]) {
		text = text[1:]
	}
	return text
}

// cellOf gives the content of a valid JSON value.
func cellOf(valid string) (string, kind) {
	switch valid[0] {
	case 'n':
		return "", literal
	case '{', '[':
		return valid, nested
	case '"':
		return unquoteJSON(valid), quoted
	}
	return valid, literal
}

func unquoteJSON(valid string) string {
	if strings.IndexByte(valid, '\\') < 0 {
		return valid[1 : len(valid)-1]
	}
	var text string
	_ = json.Unmarshal([]byte(valid), &text)
	return text
}

// holdsRecords is true of a list, or of objects that are filed under their ids.
func (m members) holdsRecords() bool {
	isWord := func(name string) bool { return !strings.ContainsAny(name, digits) }
	isPlain := func(kind kind) bool { return kind != nested }
	return m.isList || len(m.names) > 0 && !slices.ContainsFunc(m.names, isWord) && !slices.ContainsFunc(m.kinds, isPlain)
}

// reach follows a dotted path. Where it gives no index into a list, the first member that has a value counts, or the last.
func (m members) reach(path string, last bool) (cell string, of kind, found bool) {
	for i, name := range m.names {
		rest, leads := below(path, name)
		if !leads {
			continue
		}
		if rest == "" && (m.kinds[i] != nested || !strings.HasPrefix(m.cells[i], "[")) {
			return m.cells[i], m.kinds[i], true
		}
		cell, of, found = m.open(i).reach(rest, last)
		if found {
			return cell, of, true
		}
	}
	if !m.isList {
		return "", literal, false
	}
	for i := range m.names {
		if last {
			i = len(m.names) - 1 - i
		}
		if path == "" {
			return m.cells[i], m.kinds[i], true
		}
		cell, of, _ = m.open(i).reach(path, last)
		if cell != "" {
			return cell, of, true
		}
	}
	return "", literal, false
}

// below gives what follows head in a path, in any letter case.
func below(path, head string) (rest string, leads bool) {
	if head == "" || len(path) < len(head) || !strings.EqualFold(path[:len(head)], head) {
		return "", false
	}
	rest, dotted := strings.CutPrefix(path[len(head):], ".")
	return rest, dotted || rest == ""
}

func joinPath(head, name string) string { return strings.TrimPrefix(head+"."+name, ".") }

// dotted gives jq's spelling of a path, such as .timing[0].started_at, as timing.0.started_at.
func dotted(path string) string {
	return strings.TrimPrefix(strings.NewReplacer("[]", "", "[", ".", "]", "").Replace(path), ".")
}

// eachValue visits the plain values by their paths, and of a list only the first few members.
func (m members) eachValue(head string, depth int, visit func(path, cell string)) {
	const few = 3
	many := depth > 0 && m.holdsRecords()
	for i, name := range m.names {
		path := joinPath(head, name)
		if many {
			path = head
		}
		switch {
		case many && i == few:
			return
		case m.kinds[i] != nested && !many:
			visit(path, m.cells[i])
		case depth < maxPathKeys:
			m.open(i).eachValue(path, depth+1, visit)
		}
	}
}

// eachList visits the lists that lie in no other list.
func (m members) eachList(head string, depth int, visit func(path string, list members)) {
	for i, name := range m.names {
		inner := m.open(i)
		switch {
		case inner.holdsRecords():
			visit(joinPath(head, name), inner)
		case depth < maxPathKeys:
			inner.eachList(joinPath(head, name), depth+1, visit)
		}
	}
}

// members gives a row of a table, too, as an object.
func (r record) members() members {
	if r.kinds != nil {
		return members{names: r.names, cells: r.cells, kinds: r.kinds}
	}
	size := min(len(r.names), len(r.cells))
	return members{names: r.names[:size], cells: r.cells[:size], kinds: make([]kind, size)}
}

// nested gives the value at a dotted path in a JSON record.
func (r record) nested(path string) string {
	if r.kinds == nil {
		return ""
	}
	cell, _, _ := r.members().reach(path, false)
	return cell
}
