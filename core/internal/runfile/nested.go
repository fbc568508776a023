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
func (m members) open(i int) (inner members) {
	if m.kinds[i] != nested {
		return inner
	}
	decoder := json.NewDecoder(strings.NewReader(m.cells[i]))
	opening, err := decoder.Token()
	inner.isList = opening == json.Delim('[')
	var raw json.RawMessage
	for err == nil && decoder.More() {
		name := strconv.Itoa(len(inner.names))
		if !inner.isList {
			key, _ := decoder.Token() // the cell has been validated
			name, _ = key.(string)
		}
		err = decoder.Decode(&raw)
		if err == nil {
			cell, kind := cellOf(raw)
			inner.add(name, cell, kind)
		}
	}
	return inner
}

func cellOf(raw json.RawMessage) (string, kind) {
	switch raw[0] {
	case 'n':
		return "", literal
	case '{', '[':
		return string(raw), nested
	case '"':
		text := string(raw[1 : len(raw)-1])
		if strings.Contains(text, `\`) {
			_ = json.Unmarshal(raw, &text) // the decoder has validated it
		}
		return text, quoted
	}
	return string(raw), literal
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
