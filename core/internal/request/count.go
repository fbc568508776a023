package request

import (
	"bytes"
	"encoding/json"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/schema"
)

const (
	// largeRequest is the size from which all lists are counted before any is decoded. A smaller request
	// decodes so quickly that each list can wait for its turn, which spares the usual call a pass over its runs.
	largeRequest = 4 << 20
	// shortText cannot hold 1,001 values, so it passes no limit that decoding leaves to a counter.
	shortText = 2000
	// maxQuotedJSON bounds a list that is sent as text, which must be copied before it can be counted.
	maxQuotedJSON = 4 << 20
	// maxDepth bounds objects that can hold their own kind. A real request is about 10 deep.
	maxDepth = 32
)

// CountLists refuses a large request in which any list is past its limit, without decoding it.
// argsOf gives an op's type of arguments, or nil. All other faults are left for [Decode] to name.
func CountLists(data []byte, argsOf func(op string) reflect.Type) error {
	if len(data) < largeRequest || len(data) > MaxBytes {
		return nil
	}
	var op string
	var argsBeforeOp []byte
	c := &cursor{data: data}
	err := c.skimObject(func(key []byte) error {
		switch string(key) {
		case "op":
			_ = json.Unmarshal(c.skip(), &op)
		case "args":
			if argsType := argsOf(op); argsType != nil {
				return countValue(c, schema.Of(argsType))
			}
			argsBeforeOp = c.skip()
		case "settings":
			return countValue(c, schema.Of(reflect.TypeFor[Settings]()), "settings")
		case "world", "overrides":
			return countValue(c, schema.Of(reflect.TypeFor[World]()), string(key))
		default:
			c.skip()
		}
		return nil
	})
	argsType := argsOf(op)
	if err != nil || argsType == nil {
		return err
	}
	return countValue(&cursor{data: argsBeforeOp}, schema.Of(argsType))
}

// countAhead counts the lists in the value that comes next, and leaves the cursor before it.
func countAhead(c *cursor, field schema.Field, path ...string) error {
	if field.Scalar() || len(c.data)-c.at < shortText {
		return nil
	}
	ahead := *c
	return countValue(&ahead, field, path...)
}

func countValue(c *cursor, field schema.Field, path ...string) error {
	n := counter{cursor: c, path: path, objects: map[reflect.Type][]tally{}}
	return n.value(&tally{Field: field})
}

// counter walks JSON beside the type that it is meant for. It allocates nothing for a value, unless that is a list sent as text.
type counter struct {
	*cursor
	path []string
	// objects has the fields of each type, so that a field has one total wherever its type turns up.
	objects map[reflect.Type][]tally
}

// tally is a field, and how many values its lists have held so far.
type tally struct {
	schema.Field
	values  int
	element *tally
}

func (n *counter) value(field *tally) error {
	switch next := n.peek(); {
	case next == '[' && field.Kind == schema.List:
		return n.list(field)
	case next == '{' && field.Kind == schema.Object:
		return n.object(field)
	case next == '{' && field.Kind == schema.Tags:
		return n.tags()
	case next == '{' && field.Strict: // one object stands for a list of one
		return n.value(field.elementTally())
	}
	isQuoted := n.peek() == '"'
	raw := n.skip()
	switch {
	case isQuoted && !field.Scalar():
		return n.quoted(field, raw)
	case field.Scalar() || field.Kind == schema.Tags:
		return n.misplaced(field.Field, raw)
	}
	return nil
}

// quoted counts a list that is sent as text.
func (n *counter) quoted(field *tally, raw []byte) error {
	if len(raw) > maxQuotedJSON {
		return Errorf(LimitExceeded, "%s is text, for which the limit is %d MiB; send it without the quotes", n.name(), maxQuotedJSON>>20)
	}
	if !field.Strict || !json.Valid(raw) {
		return nil
	}
	inner := *n
	inner.cursor = &cursor{data: unquoteJSON(raw)}
	if inner.peek() != '[' {
		return nil
	}
	return inner.list(field)
}

// misplaced refuses a large list or object where none belongs, which decoding would first read several times.
func (n *counter) misplaced(field schema.Field, raw []byte) error {
	if len(raw) < largeRequest || raw[0] != '[' && raw[0] != '{' {
		return nil
	}
	return Errorf(InvalidArgument, "%s must be a JSON %s, not %.60s", n.name(), field.Kind.JSONType(), raw)
}

func (t *tally) elementTally() *tally {
	if t.element == nil {
		t.element = &tally{Field: t.Element()}
	}
	return t.element
}

func (n *counter) list(field *tally) error {
	element := field.elementTally()
	return n.skimList(func() error {
		field.values++
		if field.values <= field.Limit() {
			return n.value(element)
		}
		if field.Type == reflect.TypeFor[hostabi.Runs]() {
			return tooManyRuns(n.name())
		}
		return tooManyValues(n.name(), field.Limit())
	})
}

func (n *counter) object(object *tally) error {
	if len(n.path) > maxDepth {
		return Errorf(LimitExceeded, "%s is nested more than %d deep", n.path[0], maxDepth)
	}
	fields := n.fieldsOf(object.Field)
	return n.skimObject(func(key []byte) error {
		field := findField(fields, key)
		if field == nil {
			return n.scalar(object.Field, key)
		}
		n.path = append(n.path, field.Name)
		err := n.value(field)
		n.path = n.path[:len(n.path)-1]
		return err
	})
}

// scalar passes a member that can hold no list. Only a large one is worth the search for its field.
func (n *counter) scalar(object schema.Field, key []byte) error {
	raw := n.skip()
	if len(raw) < largeRequest {
		return nil
	}
	for _, field := range object.Content().Fields() {
		if field.Name == string(key) {
			inner := counter{path: append(slices.Clip(n.path), field.Name)}
			return inner.misplaced(field, raw)
		}
	}
	return nil
}

// fieldsOf gives the fields that can hold a list.
func (n *counter) fieldsOf(object schema.Field) []tally {
	fields, known := n.objects[object.Type]
	if known {
		return fields
	}
	for _, field := range object.Content().Fields() {
		if !field.Scalar() {
			fields = append(fields, tally{Field: field})
		}
	}
	n.objects[object.Type] = fields
	return fields
}

// findField ignores letter case, as encoding/json does.
func findField(fields []tally, key []byte) *tally {
	for i := range fields {
		if bytes.EqualFold(key, []byte(fields[i].Name)) {
			return &fields[i]
		}
	}
	return nil
}

// tags has [hostabi.Tags] judge an object that looks too large. Its limit is for each run or item.
func (n *counter) tags() error {
	start, keys := n.at, 0
	_ = n.skimObject(func([]byte) error {
		keys++
		n.skip()
		if n.at-start >= largeRequest {
			return io.EOF // no need to see more
		}
		return nil
	})
	raw := n.data[start:n.at]
	if keys <= hostabi.MaxTags && len(raw) < largeRequest {
		return nil
	}
	return explain(new(hostabi.Tags).UnmarshalJSON(raw), n.name())
}

func (n *counter) name() string {
	if len(n.path) == 1 {
		return Arg(n.path[0])
	}
	return strings.Join(n.path, ".")
}

func tooManyValues(name string, limit int) error {
	return Errorf(LimitExceeded, "%s has too many values; the limit is %d in one request", name, limit)
}

func tooManyRuns(name string) error {
	return Errorf(LimitExceeded, "%s has too many runs; the limit is %d, so send only the newest", name, MaxRuns)
}
