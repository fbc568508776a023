package runfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/eta/eta/core/internal/request"
)

const (
	maxNesting = 32
	maxKeys    = 10_000
	maxLayouts = 64
	// maxBroken bounds the work on a file whose every line opens a value that runs on to its end.
	maxBroken = 1000

	// The keys whose records are read as a stream: anywhere, and only outside a list.
	listKeys    = " runs workflow_runs builds allBuilds jobs "
	wrapperKeys = " data items results result records rows history tasks value values check_runs world "
)

// jsonSource walks a stream of JSON values and holds one record at a time.
type jsonSource struct {
	jsonText
	collector *collector
	paths     []pathColumn
	layouts   map[string]*layout
	latest    *layout // the one that was used last
	width     int     // of the latest line
	raw       json.RawMessage
	records   int
	broken    int  // values in a row
	listed    bool // the value at hand has a list of objects, so it is more than one record
}

// pathColumn is a column that an option names by a dotted path.
type pathColumn struct{ name, path string }

// position is where in the document a value stands.
type position struct {
	depth    int
	path     string
	inList   bool
	underKey bool
	inRecord bool   // it lies in an object that is itself in a list
	parent   parent // such as a Jenkins job or a GitHub run
}

// bareValue is a number, text or the like where a record should be.
type bareValue struct{}

func (bareValue) Error() string {
	return `it is a bare value; each run must be an object such as {"started_at": ..., "duration_seconds": ...}`
}

func readJSON(text io.Reader, c *collector) error {
	s := &jsonSource{collector: c, paths: c.options.paths(), layouts: map[string]*layout{}}
	s.jsonText = jsonText{source: text, line: max(c.line, 1)}
	c.counting, c.result.Format, c.numbers.pointIsUsual = "record", "JSON", true
	for values := 0; ; values++ {
		err := s.readValue()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if values > 0 {
			c.result.Format = "JSON Lines"
		}
	}
}

// readValue reads the next value at the top of the file, or gives io.EOF.
func (s *jsonSource) readValue() error {
	s.listed = false
	if own, found := s.takeLine(); found {
		s.broken = 0
		return s.addObject(own, position{depth: 1}, s.line)
	}
	s.resume()
	token, err := s.decoder.Token()
	if errors.Is(err, io.EOF) {
		return err
	}
	if err == nil {
		err = s.walk(token, position{})
	}
	if err != nil {
		return s.passOver(err)
	}
	s.broken = 0
	return nil
}

// takeLine takes an object that has a line to itself and no list to stream. That is several times as quick as the decoder.
func (s *jsonSource) takeLine() (own members, found bool) {
	line := s.peekLine(!s.collector.following)
	object := bytes.TrimLeft(line, " \t\r\n")
	if len(object) == 0 || object[0] != '{' || !json.Valid(object) {
		return own, false
	}
	own = membersOf(string(object), s.width)
	if len(own.names) > maxKeys || own.hasWrapperKey() {
		return own, false
	}
	s.width = len(own.names)
	s.bypass(len(line))
	return own, true
}

func (o Options) paths() (columns []pathColumn) {
	names := o.tagColumns()
	for r := range namedRoles {
		names = append(names, o.column(r))
	}
	for _, name := range names {
		if path := dotted(name); strings.Contains(path, ".") {
			columns = append(columns, pathColumn{name, path})
		}
	}
	return columns
}

// passOver sets aside a broken value that is one record. In a list, nothing shows how much would be lost.
func (s *jsonSource) passOver(err error) error {
	if _, ours := errors.AsType[*request.Error](err); ours {
		return err
	}
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New("the JSON is cut off; export it again")
	case !errors.Is(err, bareValue{}):
		err = fmt.Errorf("invalid JSON (%w%s); JSON allows no trailing comma, comment, NaN or other text", err, s.fartherLine())
	}
	s.broken++
	if s.listed || s.collector.closing || s.broken > maxBroken {
		return badFile("at or after line %d: %v", s.line, err)
	}
	s.addUnreadable(err)
	return s.skipValue()
}

// fartherLine says where a value of many lines breaks. A torn line shows only on the next, which is not to blame.
func (s *jsonSource) fartherLine() string {
	fault, found := errors.AsType[*json.SyntaxError](json.Unmarshal(s.kept[:s.served-s.keptAt], new(json.RawMessage)))
	if !found || s.listed {
		return ""
	}
	lines := bytes.Count(s.kept[:fault.Offset], []byte("\n"))
	if lines < 2 {
		return ""
	}
	return fmt.Sprintf(" on line %d", s.line+lines)
}

func (s *jsonSource) addUnreadable(err error) {
	s.records++
	s.collector.line = s.line
	s.collector.addUnreadable(s.records, err)
}

func (s *jsonSource) walk(token json.Token, at position) error {
	at.depth++
	if at.depth > maxNesting {
		return request.Errorf(request.LimitExceeded, "the JSON is nested more than %d deep", maxNesting)
	}
	switch {
	case token == json.Delim('{'):
		return s.object(at)
	case token == json.Delim('['):
		return s.list(at)
	case at.underKey || token == nil:
	case at.inList:
		s.catchUp()
		s.addUnreadable(bareValue{})
	default:
		return bareValue{}
	}
	return nil
}

func (s *jsonSource) list(at position) error {
	at.inList = true
	for s.decoder.More() {
		item, err := s.decoder.Token()
		if err != nil {
			return err
		}
		if err := s.walk(item, at); err != nil {
			return err
		}
	}
	_, err := s.decoder.Token()
	return err
}

// object reads one object, which is a record unless it wraps records.
func (s *jsonSource) object(at position) error {
	if at.inList {
		s.listed = true
		s.catchUp()
	}
	line, before := s.line, s.records
	own := members{names: make([]string, 0, 16), cells: make([]string, 0, 16), kinds: make([]kind, 0, 16)}
	for s.decoder.More() {
		token, err := s.decoder.Token()
		if err != nil {
			return err
		}
		name, _ := token.(string)
		cell, kind, err := s.member(name, at, parent{own.names, own.cells})
		if err != nil {
			return err
		}
		own.add(name, cell, kind)
		if len(own.names) > maxKeys {
			return request.Errorf(request.LimitExceeded, "record %d has more than %d keys", s.records+1, maxKeys)
		}
	}
	if _, err := s.decoder.Token(); err != nil || s.records > before {
		return err
	}
	return s.addObject(own, at, line)
}

// addObject adds an object that has been read whole, or the records that it wraps.
func (s *jsonSource) addObject(own members, at position, line int) error {
	s.collector.line = line
	if path, list := s.listOfRecords(own, at); path != "" {
		return s.addList(list, position{path: path, inList: true, parent: parent{own.names, own.cells}})
	}
	return s.add(own, at)
}

// member reads one key's value: as a cell, or by walking into it where records may be. Then the cell is empty.
func (s *jsonSource) member(name string, at position, siblings parent) (string, kind, error) {
	streamed := among(listKeys, name) || !at.inList && among(wrapperKeys, name) && !s.isEntered(joinPath(at.path, name))
	if !streamed {
		if err := s.decoder.Decode(&s.raw); err != nil {
			return "", literal, err
		}
		cell, kind := cellOf(string(s.raw))
		return cell, kind, nil
	}
	token, err := s.decoder.Token()
	switch value := token.(type) {
	case json.Delim:
		inner := position{depth: at.depth, path: joinPath(at.path, name), underKey: true, inRecord: at.inList, parent: siblings}
		return "", nested, s.walk(token, inner)
	case string:
		return value, quoted, err
	case json.Number:
		return value.String(), literal, err
	case bool:
		return strconv.FormatBool(value), literal, err
	}
	return "", literal, err
}

// isEntered reports whether an option names a key below this path.
func (s *jsonSource) isEntered(path string) bool {
	return slices.ContainsFunc(s.paths, func(column pathColumn) bool {
		_, leads := below(column.path, path)
		return leads
	})
}

// listOfRecords finds the one list of runs that an object wraps, under whatever keys. An object with a time
// of its own wraps none. Nor does one with an outcome, which its steps may lack, unless an option leads into them.
func (s *jsonSource) listOfRecords(own members, at position) (path string, list members) {
	if at.inList || !slices.Contains(own.kinds, nested) {
		return "", list
	}
	columns := s.layoutOf(own.names)
	if columns.column[start] >= 0 && columns.timed() || columns.column[duration] >= 0 && columns.column[outcome] >= 0 {
		return "", list
	}
	mustBeAsked := len(s.paths) > 0 && s.recordOf(own, at).timed() || columns.column[outcome] >= 0 || columns.column[start] >= 0
	found := 0
	own.eachList(at.path, 0, func(innerPath string, inner members) {
		if (!mustBeAsked || s.isEntered(innerPath)) && s.hasRun(inner, position{path: innerPath}) {
			path, list = innerPath, inner
			found++
		}
	})
	if found != 1 {
		return "", members{}
	}
	return path, list
}

func (s *jsonSource) hasRun(list members, at position) bool {
	for i := range list.names {
		if s.recordOf(list.open(i), at).problem(s.collector.options) == nil {
			return true
		}
	}
	return false
}

func (s *jsonSource) addList(list members, at position) error {
	s.collector.line = 0 // the list was read whole, so its lines are not known
	for i := range list.names {
		if err := s.add(list.open(i), at); err != nil {
			return err
		}
	}
	return nil
}

func (s *jsonSource) add(own members, at position) error {
	c := s.collector
	r := s.recordOf(own, at)
	if at.underKey && !at.inList && r.column[outcome] < 0 {
		r = s.recordOf(s.withParentsOutcome(own, at.parent), at)
	}
	if isGoEvent(r) {
		s.records++
		c.addGoEvent(r, s.records)
		return nil
	}
	if !r.adopted {
		r.adopted = true
		c.adopt(r.layout)
	}
	if !c.usable && s.records < maxTitleLines {
		s.noticeValues(own, at)
	}
	isDetail := at.underKey && !at.inList || at.inRecord && r.tool.name == "" && r.column[start] < 0
	if !r.timed() && (isDetail || own.hasWrapperKey() && r.column[start] < 0) {
		return nil
	}
	s.records++
	r.parent = at.parent
	c.add(r, s.records)
	return nil
}

// withParentsOutcome is for a record such as {"status": "failed", "data": {...}}.
func (s *jsonSource) withParentsOutcome(own members, outer parent) members {
	if i := s.layoutOf(outer.names).column[outcome]; i >= 0 && verdictOfWord(outer.cells[i]) != unreadable {
		own.add(outer.names[i], outer.cells[i], quoted)
	}
	return own
}

// noticeValues names a record's keys from the record on, and any others from the top.
func (s *jsonSource) noticeValues(own members, at position) {
	head := at.path
	if at.inList {
		head = ""
	}
	own.eachValue(head, 0, s.collector.notice)
}

func (m members) hasWrapperKey() bool {
	for i, name := range m.names {
		if m.kinds[i] == nested && among(listKeys+wrapperKeys, name) {
			return true
		}
	}
	return false
}

// recordOf adds, as further columns, the nested keys that the options or the tool name.
func (s *jsonSource) recordOf(own members, at position) record {
	options := s.collector.options
	all := members{names: slices.Clip(own.names), cells: slices.Clip(own.cells), kinds: slices.Clip(own.kinds)}
	for _, column := range s.paths {
		path := column.path
		if rest, fromTop := below(path, at.path); fromTop {
			path = rest
		}
		cell, kind, found := own.reach(path, column.name == options.EndColumn)
		if found && !slices.Contains(all.names, column.name) {
			all.add(column.name, cell, kind)
		}
	}
	columns := s.layoutOf(all.names)
	for _, path := range columns.tool.paths {
		if !slices.Contains(all.names, path) {
			cell, kind, _ := own.reach(path, false)
			all.add(path, cell, kind)
		}
	}
	if len(all.names) > len(columns.names) {
		columns = s.layoutOf(all.names)
	}
	for i, kind := range all.kinds {
		if kind == literal && options.DecimalMark == "comma" { // the option is about text; a JSON number has a point
			all.cells[i] = strings.Replace(all.cells[i], ".", ",", 1)
		}
	}
	return record{columns, all.cells, all.kinds}
}

func (s *jsonSource) layoutOf(names []string) *layout {
	if s.latest != nil && slices.Equal(s.latest.names, names) {
		return s.latest
	}
	shape := strings.Join(names, "\x00")
	columns := s.layouts[shape]
	if columns == nil || len(columns.names) != len(names) {
		if len(s.layouts) >= maxLayouts {
			clear(s.layouts)
		}
		columns = newLayout(names, s.collector.options)
		s.layouts[shape] = columns
	}
	s.latest = columns
	return columns
}
