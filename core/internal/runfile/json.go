package runfile

import (
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/eta/eta/core/internal/request"
)

const (
	maxValueBytes = 16 << 20
	maxNesting    = 32
	maxKeys       = 10_000
	maxLayouts    = 64

	// The keys under which records are looked for: anywhere, and only outside a list.
	listKeys    = " runs workflow_runs builds allBuilds jobs "
	wrapperKeys = " data items results result records rows history tasks value values check_runs world "
)

// jsonSource walks a stream of JSON values and holds one record at a time.
type jsonSource struct {
	text      io.Reader
	read      int64
	decoder   *json.Decoder
	collector *collector
	layouts   map[string]*layout
	raw       json.RawMessage
	records   int
}

// position is where in the document a value stands.
type position struct {
	depth    int
	inList   bool
	underKey bool
	parent   parent // such as a Jenkins job or a GitHub run
}

func readJSON(text io.Reader, c *collector) error {
	s := &jsonSource{text: text, collector: c, layouts: map[string]*layout{}}
	s.decoder = json.NewDecoder(s)
	s.decoder.UseNumber()
	c.counting, c.result.Format, c.numbers.pointIsUsual = "record", "JSON", true
	for values := 0; ; values++ {
		token, err := s.decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = s.walk(token, position{})
		}
		if err != nil {
			return s.explain(err)
		}
		if values > 0 {
			c.result.Format = "JSON Lines"
		}
	}
}

// Read feeds the decoder, and stops it from buffering one endless value.
func (s *jsonSource) Read(p []byte) (int, error) {
	room := maxValueBytes - (s.read - s.decoder.InputOffset())
	if room < 0 {
		return 0, request.Errorf(request.LimitExceeded, "record %d holds a value larger than %d MiB; a list of runs belongs at the top or under \"runs\"", s.records+1, maxValueBytes>>20)
	}
	n, err := s.text.Read(p[:min(int64(len(p)), room+1)])
	s.read += int64(n)
	return n, err
}

func (s *jsonSource) explain(err error) error {
	if _, ours := errors.AsType[*request.Error](err); ours {
		return err
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return badFile("the JSON is cut off after %d records; export it again", s.records)
	}
	return badFile("invalid JSON after %d records, near byte %d: %v; JSON allows no trailing comma, comment, NaN or other text", s.records, s.decoder.InputOffset(), err)
}

func (s *jsonSource) walk(token json.Token, at position) error {
	if at.depth++; at.depth > maxNesting {
		return request.Errorf(request.LimitExceeded, "the JSON is nested more than %d deep", maxNesting)
	}
	switch token {
	case json.Delim('{'):
		return s.object(at)
	case json.Delim('['):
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
	if !at.underKey && token != nil {
		return badFile("record %d is a bare value; each run must be an object such as {\"started_at\": ..., \"duration_seconds\": ...}", s.records+1)
	}
	return nil
}

// object reads one object, which is a record unless it wraps records.
func (s *jsonSource) object(at position) error {
	names, cells := make([]string, 0, 16), make([]string, 0, 16)
	kinds := make([]kind, 0, 16)
	before, wraps, inner := s.records, false, position{depth: at.depth, underKey: true}
	for s.decoder.More() {
		token, err := s.decoder.Token()
		if err != nil {
			return err
		}
		name, _ := token.(string)
		inner.parent = parent{names, cells}
		cell, kind, err := s.member(name, at, inner)
		if err != nil {
			return err
		}
		wraps = wraps || kind == nested && mayHoldRecords(name, at)
		kinds = append(kinds, kind)
		if names, cells = append(names, name), append(cells, cell); len(names) > maxKeys {
			return request.Errorf(request.LimitExceeded, "record %d has more than %d keys", s.records+1, maxKeys)
		}
	}
	if _, err := s.decoder.Token(); err != nil || s.records > before {
		return err
	}
	columns := s.layoutOf(names)
	if event := (record{columns, cells, kinds}); isGoEvent(event) {
		s.records++
		return s.collector.addGoEvent(event, s.records)
	}
	if !columns.adopted {
		columns.adopted = true
		s.collector.adopt(columns)
	}
	if !columns.timed() && (wraps && columns.column[start] < 0 || at.underKey && !at.inList) {
		return nil // an empty wrapper, or a detail of its parent
	}
	s.records++
	columns.parent = at.parent
	return s.collector.add(record{columns, cells, kinds}, s.records)
}

func mayHoldRecords(name string, at position) bool {
	return among(listKeys, name) || !at.inList && among(wrapperKeys, name)
}

// member reads one key's value: as a cell, or by walking into it where records may be.
func (s *jsonSource) member(name string, at, inner position) (string, kind, error) {
	if !mayHoldRecords(name, at) {
		if err := s.decoder.Decode(&s.raw); err != nil {
			return "", literal, err
		}
		cell, kind := s.cell(name)
		return cell, kind, nil
	}
	token, err := s.decoder.Token()
	switch value := token.(type) {
	case json.Delim:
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

func (s *jsonSource) cell(name string) (string, kind) {
	switch s.raw[0] {
	case 'n':
		return "", literal
	case '{', '[':
		if strings.EqualFold(name, "tags") {
			return string(s.raw), nested
		}
		return string(s.raw[:min(len(s.raw), 60)]), nested // enough for an error to show
	case '"':
		text := string(s.raw[1 : len(s.raw)-1])
		if strings.Contains(text, `\`) {
			return unescape(s.raw), quoted
		}
		return text, quoted
	}
	if s.collector.options.DecimalMark == "comma" { // the option is about text; a JSON number has a point
		return strings.Replace(string(s.raw), ".", ",", 1), literal
	}
	return string(s.raw), literal
}

func unescape(checked json.RawMessage) (text string) {
	_ = json.Unmarshal(checked, &text) // the decoder has validated it
	return text
}

func (s *jsonSource) layoutOf(names []string) *layout {
	shape := strings.Join(names, "\x00")
	columns := s.layouts[shape]
	if columns == nil || len(columns.names) != len(names) {
		if len(s.layouts) >= maxLayouts {
			clear(s.layouts)
		}
		columns = newLayout(names, s.collector.options)
		s.layouts[shape] = columns
	}
	return columns
}
