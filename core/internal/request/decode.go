package request

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/eta/eta/internal/schema"
)

// DecodeArgs fills an arguments struct from JSON as models and shells write it: numbers and booleans
// may be text, and null or "" means absent.
func DecodeArgs[A any](raw json.RawMessage) (args A, err error) {
	if len(raw) == 0 {
		return args, nil
	}
	root, object := ruleFor[A](), reflect.ValueOf(&args).Elem()
	c := &cursor{data: raw, what: "args"}
	_, err = eachField(c, "args", root.fieldNames(), func(i int) error { return root.decodeField(c, i, object) })
	return args, err
}

func (r *rule) decodeField(c *cursor, i int, object reflect.Value) error {
	field := &r.fieldRules()[i]
	return field.decode(c, object.FieldByIndex(field.Index))
}

func (r *rule) decode(c *cursor, into reflect.Value) error {
	if c.peek() == '[' && (r.Strict || r.Repeatable()) {
		return r.decodeList(c, into)
	}
	if err := countAhead(c, r.Field, r.Name); err != nil {
		return err
	}
	if r.Name == "content" {
		ahead := *c
		if err := checkContent(ahead.skip()); err != nil {
			return err
		}
	}
	raw, err := c.value()
	if err != nil || absent(raw) {
		return err
	}
	if r.Strict || r.Kind == schema.Tags {
		raw = unquoteJSON(raw)
	}
	switch {
	case r.Strict && raw[0] == '[':
		return r.decodeList(&cursor{data: raw, what: r.Name}, into)
	case r.Strict && raw[0] == '{', r.Repeatable():
		return r.decodeList(&cursor{data: slices.Concat([]byte("["), raw, []byte("]")), what: r.Name}, into)
	case r.Strict:
		return Errorf(InvalidArgument, "%s must be a JSON list, not %.60s", Arg(r.Name), raw)
	case r.Kind == schema.List || r.Kind == schema.Map || r.Kind == schema.Object:
		return explain(json.Unmarshal(raw, into.Addr().Interface()), r.Name)
	}
	return r.decodeScalar(raw, into)
}

func absent(raw []byte) bool {
	return string(raw) == "null" || len(bytes.Trim(raw, `" `)) == 0
}

// unquoteJSON opens a list or an object that was sent as text, as flags and some models send them.
func unquoteJSON(raw []byte) []byte {
	if raw[0] != '"' {
		return raw
	}
	inner := []byte(strings.TrimSpace(textOf(raw)))
	if json.Valid(inner) && (inner[0] == '[' || inner[0] == '{') {
		return inner
	}
	return raw
}

// decodeList counts as it reads, so it stops at the first value past the limit.
func (r *rule) decodeList(c *cursor, list reflect.Value) error {
	list.Set(reflect.MakeSlice(list.Type(), 0, 0))
	return c.eachElement(func(index int) error {
		if err := r.count(1); err != nil {
			return err
		}
		if index == list.Cap() {
			list.Grow(index + 1) // doubling leaves half the garbage of append's smaller steps
		}
		list.SetLen(index + 1)
		if r.Strict {
			return r.decodeObject(c, index, list.Index(index))
		}
		raw, err := c.value()
		if err != nil {
			return err
		}
		return r.elementRule().decodeScalar(raw, list.Index(index))
	})
}

func (r *rule) decodeObject(c *cursor, index int, object reflect.Value) error {
	element := r.elementRule()
	if c.peek() != '{' {
		return r.decodeShorthand(c, index, object)
	}
	names := element.fieldNames()
	return r.place(index, c.eachKey(func(key string) error {
		i := slices.Index(names, key)
		if i < 0 {
			return Errorf(UnknownArgument, "%.60s is no field; %s", key, suggestField(key, names))
		}
		return element.decodeField(c, i, object)
	}))
}

// suggestField knows what other tools call an item's fields. By its letters alone, "name" would be "lane".
func suggestField(typed string, names []string) string {
	var meant string
	switch strings.ToLower(typed) {
	case "name", "id", "task", "job", "test":
		meant = "item"
	case "needs", "depends_on", "deps", "dependencies", "parents":
		meant = "after"
	}
	if slices.Contains(names, meant) {
		typed = meant
	}
	return Suggest(typed, names)
}

// decodeShorthand reads text that stands for a whole object, as a name does for an item.
func (r *rule) decodeShorthand(c *cursor, index int, object reflect.Value) error {
	raw, err := c.value()
	if err != nil {
		return err
	}
	fields := r.elementRule().fieldRules()
	i := slices.IndexFunc(fields, func(field rule) bool { return field.Shorthand })
	switch {
	case i < 0:
		return Errorf(InvalidArgument, "%s[%d] must be a JSON object, not %.60s", r.Name, index, raw)
	case absent(raw) || !isText(raw):
		return Errorf(InvalidArgument, "%s[%d] must be a name or a JSON object, not %.60s", r.Name, index, raw)
	}
	object.FieldByIndex(fields[i].Index).SetString(textOf(raw))
	return nil
}
