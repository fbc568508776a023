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
	"github.com/eta/eta/core/internal/runfile/outcome"
	"github.com/eta/eta/core/internal/runfile/parse"
	"github.com/eta/eta/core/internal/runfile/record"
	"github.com/eta/eta/core/internal/runfile/syntax"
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

// jsonReader walks a stream of JSON values and holds one record at a time.
type jsonReader struct {
	syntax.JSONText
	collector *collector
	paths     []pathColumn
	layouts   map[string]*record.Layout
	latest    *record.Layout // the one that was used last
	width     int            // of the latest line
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
	inRecord bool          // it lies in an object that is itself in a list
	parent   record.Parent // such as a Jenkins job or a GitHub run
}

// bareValue is a number, text or the like where a record should be.
type bareValue struct{}

func (bareValue) Error() string {
	return `it is a bare value; each run must be an object such as {"started_at": ..., "duration_seconds": ...}`
}

func readJSON(text io.Reader, c *collector) error {
	s := &jsonReader{collector: c, paths: c.options.paths(), layouts: map[string]*record.Layout{}}
	s.JSONText = syntax.JSONText{Source: text, Line: max(c.line, 1)}
	c.counting = "record"
	c.result.Format = "JSON"
	c.numbers.PointIsUsual = true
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
func (s *jsonReader) readValue() error {
	s.listed = false
	if own, found := s.takeLine(); found {
		s.broken = 0
		return s.addObject(own, position{depth: 1}, s.Line)
	}
	s.Resume()
	token, err := s.Decoder.Token()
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
func (s *jsonReader) takeLine() (own syntax.Members, found bool) {
	line := s.PeekLine(!s.collector.following)
	object := bytes.TrimLeft(line, " \t\r\n")
	if len(object) == 0 || object[0] != '{' || !json.Valid(object) {
		return own, false
	}
	own = syntax.MembersOf(string(object), s.width)
	if len(own.Names) > maxKeys || hasWrapperKey(own) {
		return own, false
	}
	s.width = len(own.Names)
	s.Bypass(len(line))
	return own, true
}

func (o Options) paths() (columns []pathColumn) {
	asked := o.choices()
	for _, name := range slices.Concat(asked.TagColumns(), asked.Columns[:]) {
		if path := syntax.Dotted(name); strings.Contains(path, ".") {
			columns = append(columns, pathColumn{name, path})
		}
	}
	return columns
}

// passOver sets aside a broken value that is one record. In a list, nothing shows how much would be lost.
func (s *jsonReader) passOver(err error) error {
	if _, ours := errors.AsType[*request.Error](err); ours {
		return err
	}
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New("the JSON is cut off; export it again")
	case !errors.Is(err, bareValue{}):
		where := ""
		if !s.listed {
			where = s.FartherLine()
		}
		err = fmt.Errorf("invalid JSON (%w%s); JSON allows no trailing comma, comment, NaN or other text", err, where)
	}
	s.broken++
	if s.listed || s.collector.closing || s.broken > maxBroken {
		return parse.BadFile("at or after line %d: %v", s.Line, err)
	}
	s.addUnreadable(err)
	return s.SkipValue()
}

func (s *jsonReader) addUnreadable(err error) {
	s.records++
	s.collector.line = s.Line
	s.collector.addUnreadable(s.records, err)
}

func (s *jsonReader) walk(token json.Token, at position) error {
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
		s.CatchUp()
		s.addUnreadable(bareValue{})
	default:
		return bareValue{}
	}
	return nil
}

func (s *jsonReader) list(at position) error {
	at.inList = true
	for s.Decoder.More() {
		item, err := s.Decoder.Token()
		if err != nil {
			return err
		}
		if err := s.walk(item, at); err != nil {
			return err
		}
	}
	_, err := s.Decoder.Token()
	return err
}

// object reads one object, which is a record unless it wraps records.
func (s *jsonReader) object(at position) error {
	if at.inList {
		s.listed = true
		s.CatchUp()
	}
	line, before := s.Line, s.records
	own := syntax.Members{Names: make([]string, 0, 16), Cells: make([]string, 0, 16), Kinds: make([]syntax.Kind, 0, 16)}
	for s.Decoder.More() {
		token, err := s.Decoder.Token()
		if err != nil {
			return err
		}
		name, _ := token.(string)
		cell, kind, err := s.member(name, at, record.Parent{Names: own.Names, Cells: own.Cells})
		if err != nil {
			return err
		}
		own.Add(name, cell, kind)
		if len(own.Names) > maxKeys {
			return request.Errorf(request.LimitExceeded, "record %d has more than %d keys", s.records+1, maxKeys)
		}
	}
	if _, err := s.Decoder.Token(); err != nil || s.records > before {
		return err
	}
	return s.addObject(own, at, line)
}

// addObject adds an object that has been read whole, or the records that it wraps.
func (s *jsonReader) addObject(own syntax.Members, at position, line int) error {
	s.collector.line = line
	if path, list := s.listOfRecords(own, at); path != "" {
		return s.addList(list, position{path: path, inList: true, parent: record.Parent{Names: own.Names, Cells: own.Cells}})
	}
	return s.add(own, at)
}

// member reads one key's value: as a cell, or by walking into it where records may be. Then the cell is empty.
func (s *jsonReader) member(name string, at position, siblings record.Parent) (string, syntax.Kind, error) {
	streamed := parse.Among(listKeys, name) || !at.inList && parse.Among(wrapperKeys, name) && !s.isEntered(syntax.JoinPath(at.path, name))
	if !streamed {
		if err := s.Decoder.Decode(&s.raw); err != nil {
			return "", syntax.Literal, err
		}
		cell, kind := syntax.CellOf(string(s.raw))
		return cell, kind, nil
	}
	token, err := s.Decoder.Token()
	switch value := token.(type) {
	case json.Delim:
		inner := position{depth: at.depth, path: syntax.JoinPath(at.path, name), underKey: true, inRecord: at.inList, parent: siblings}
		return "", syntax.Nested, s.walk(token, inner)
	case string:
		return value, syntax.Quoted, err
	case json.Number:
		return value.String(), syntax.Literal, err
	case bool:
		return strconv.FormatBool(value), syntax.Literal, err
	}
	return "", syntax.Literal, err
}

// isEntered reports whether an option names a key below this path.
func (s *jsonReader) isEntered(path string) bool {
	return slices.ContainsFunc(s.paths, func(column pathColumn) bool {
		_, leads := syntax.Below(column.path, path)
		return leads
	})
}

// listOfRecords finds the one list of runs that an object wraps, under whatever keys. An object with a time
// of its own wraps none. Nor does one with an outcome, which its steps may lack, unless an option leads into them.
func (s *jsonReader) listOfRecords(own syntax.Members, at position) (path string, list syntax.Members) {
	if at.inList || !slices.Contains(own.Kinds, syntax.Nested) {
		return "", list
	}
	columns := s.layoutOf(own.Names)
	if columns.Column[record.Start] >= 0 && columns.Timed() || columns.Column[record.Duration] >= 0 && columns.Column[record.Outcome] >= 0 {
		return "", list
	}
	looksLikeRun := columns.Column[record.Outcome] >= 0 || columns.Column[record.Start] >= 0
	mustBeAsked := len(s.paths) > 0 && s.recordOf(own, at).Timed() || looksLikeRun
	found := 0
	own.EachList(at.path, 0, func(innerPath string, inner syntax.Members) {
		if (!mustBeAsked || s.isEntered(innerPath)) && s.hasRun(inner, position{path: innerPath}) {
			path, list = innerPath, inner
			found++
		}
	})
	if found != 1 {
		return "", syntax.Members{}
	}
	return path, list
}

func (s *jsonReader) hasRun(list syntax.Members, at position) bool {
	for i := range list.Names {
		if s.recordOf(list.Open(i), at).Problem() == nil {
			return true
		}
	}
	return false
}

func (s *jsonReader) addList(list syntax.Members, at position) error {
	s.collector.line = 0 // the list was read whole, so its lines are not known
	for i := range list.Names {
		if err := s.add(list.Open(i), at); err != nil {
			return err
		}
	}
	return nil
}

func (s *jsonReader) add(own syntax.Members, at position) error {
	c := s.collector
	r := s.recordOf(own, at)
	if at.underKey && !at.inList && r.Column[record.Outcome] < 0 {
		r = s.recordOf(s.withParentsOutcome(own, at.parent), at)
	}
	if isGoEvent(r) {
		s.records++
		c.addGoEvent(r, s.records)
		return nil
	}
	if !r.Adopted {
		r.Adopted = true
		c.adopt(r.Layout)
	}
	if !c.usable && s.records < maxTitleLines {
		s.noticeValues(own, at)
	}
	isDetail := at.underKey && !at.inList || at.inRecord && r.Tool.Name == "" && r.Column[record.Start] < 0
	if !r.Timed() && (isDetail || hasWrapperKey(own) && r.Column[record.Start] < 0) {
		return nil
	}
	s.records++
	r.Parent = at.parent
	c.add(r, s.records)
	return nil
}

// withParentsOutcome is for a record such as {"status": "failed", "data": {...}}.
func (s *jsonReader) withParentsOutcome(own syntax.Members, outer record.Parent) syntax.Members {
	if i := s.layoutOf(outer.Names).Column[record.Outcome]; i >= 0 && outcome.OfWord(outer.Cells[i]) != outcome.Unreadable {
		own.Add(outer.Names[i], outer.Cells[i], syntax.Quoted)
	}
	return own
}

// noticeValues names a record's keys from the record on, and any others from the top.
func (s *jsonReader) noticeValues(own syntax.Members, at position) {
	head := at.path
	if at.inList {
		head = ""
	}
	own.EachValue(head, 0, s.collector.noteCandidate)
}

func hasWrapperKey(m syntax.Members) bool {
	for i, name := range m.Names {
		if m.Kinds[i] == syntax.Nested && parse.Among(listKeys+wrapperKeys, name) {
			return true
		}
	}
	return false
}

// recordOf adds, as further columns, the nested keys that the options or the tool name.
func (s *jsonReader) recordOf(own syntax.Members, at position) record.Record {
	options := s.collector.options
	all := syntax.Members{Names: slices.Clip(own.Names), Cells: slices.Clip(own.Cells), Kinds: slices.Clip(own.Kinds)}
	for _, column := range s.paths {
		path := column.path
		if rest, fromTop := syntax.Below(path, at.path); fromTop {
			path = rest
		}
		cell, kind, found := own.Reach(path, column.name == options.EndColumn)
		if found && !slices.Contains(all.Names, column.name) {
			all.Add(column.name, cell, kind)
		}
	}
	columns := s.layoutOf(all.Names)
	for _, path := range columns.Tool.Paths {
		if !slices.Contains(all.Names, path) {
			cell, kind, _ := own.Reach(path, false)
			all.Add(path, cell, kind)
		}
	}
	if len(all.Names) > len(columns.Names) {
		columns = s.layoutOf(all.Names)
	}
	for i, kind := range all.Kinds {
		if kind == syntax.Literal && options.DecimalMark == "comma" { // the option is about text; a JSON number has a point
			all.Cells[i] = strings.Replace(all.Cells[i], ".", ",", 1)
		}
	}
	return record.Record{Layout: columns, Cells: all.Cells, Kinds: all.Kinds}
}

func (s *jsonReader) layoutOf(names []string) *record.Layout {
	if s.latest != nil && slices.Equal(s.latest.Names, names) {
		return s.latest
	}
	shape := strings.Join(names, "\x00")
	columns := s.layouts[shape]
	if columns == nil || len(columns.Names) != len(names) {
		if len(s.layouts) >= maxLayouts {
			clear(s.layouts)
		}
		columns = s.collector.options.layout(names)
		s.layouts[shape] = columns
	}
	s.latest = columns
	return columns
}
