// Package schema describes the JSON of a Go struct from its tags. It is the one description behind the
// core's decoding and checks, the command line's flags, the agents' tool schemas and the TypeScript types.
package schema

import (
	"cmp"
	"reflect"
	"strconv"
	"strings"

	"github.com/eta/eta/hostabi"
)

// Kind is the form that a value takes in JSON.
type Kind int

// The kinds, with the scalars first. An Object has fixed fields, and a Map any keys.
const (
	Text Kind = iota
	Integer
	Number
	Boolean
	Instant
	Tags
	List
	Map
	Object
)

// JSONType is the kind's name in JSON Schema.
func (k Kind) JSONType() string {
	switch k {
	case Text:
		return "string"
	case Integer:
		return "integer"
	case Number, Instant:
		return "number"
	case Boolean:
		return "boolean"
	case List:
		return "array"
	default:
		return "object"
	}
}

// Field describes a struct's field, or a value with no name.
type Field struct {
	Name, Doc string
	Kind      Kind
	// Type is the Go type, or what it points to when Pointer is true.
	Type    reflect.Type
	Pointer bool
	// Index is for [reflect.Value.FieldByIndex].
	Index []int

	Required bool
	// OmitEmpty means that JSON leaves an empty value out.
	OmitEmpty bool
	// Verbatim text keeps its white space and may be of any length.
	Verbatim bool
	// Shorthand means that text in place of the whole object is this field's value.
	Shorthand bool
	// Strict means that a list's objects are read and checked as an op's arguments are.
	Strict bool
	// MaxCount, unless 0, replaces the usual [Field.Limit].
	MaxCount int

	// Enum and the bounds hold for each value of a list. Min and Max are inclusive.
	Enum            []string
	Min, Above, Max *float64
}

// Of describes a type.
func Of(t reflect.Type) Field {
	pointer := t.Kind() == reflect.Pointer
	if pointer {
		t = t.Elem()
	}
	return Field{Kind: kindOf(t), Type: t, Pointer: pointer}
}

// Fields describes an Object's fields. It goes one level down, so a caller pays only for what it visits.
func (f Field) Fields() []Field {
	fields := make([]Field, 0, f.Type.NumField())
	for _, member := range reflect.VisibleFields(f.Type) {
		if member.Anonymous || !member.IsExported() {
			continue
		}
		field := Of(member.Type)
		field.Index = member.Index
		field.readTag(string(member.Tag))
		if field.Name != "-" {
			fields = append(fields, field)
		}
	}
	return fields
}

// Element describes one value of a List or a Map.
func (f Field) Element() Field {
	element := Of(f.Type.Elem())
	element.Name = f.Name
	element.Enum = f.Enum
	element.Min, element.Above, element.Max = f.Min, f.Above, f.Max
	return element
}

// Content describes what an Object's JSON holds. That is the Object itself, unless it wraps one private field.
func (f Field) Content() Field {
	if f.Type.NumField() == 1 && !f.Type.Field(0).IsExported() {
		return Of(f.Type.Field(0).Type)
	}
	return f
}

// Limit is the most values that a List may hold in one request, in all the objects that have it.
func (f Field) Limit() int {
	const usual = 100_000
	return cmp.Or(f.MaxCount, usual)
}

// Scalar reports a value that holds no others.
func (f Field) Scalar() bool { return f.Kind <= Instant }

// Repeatable reports a list of text or numbers, for which a request may also give one value alone.
func (f Field) Repeatable() bool {
	if f.Kind != List || f.Pointer {
		return false
	}
	kind := f.Element().Kind
	return kind == Text || kind == Number
}

// Nullable reports that a reply may hold null here.
func (f Field) Nullable() bool { return f.Pointer && !f.OmitEmpty && !f.Required }

func kindOf(t reflect.Type) Kind {
	switch t {
	case reflect.TypeFor[hostabi.Instant]():
		return Instant
	case reflect.TypeFor[hostabi.Tags]():
		return Tags
	}
	switch t.Kind() {
	case reflect.String:
		return Text
	case reflect.Int, reflect.Int64:
		return Integer
	case reflect.Float64:
		return Number
	case reflect.Bool:
		return Boolean
	case reflect.Slice:
		return List
	case reflect.Map:
		return Map
	default:
		return Object
	}
}

// readTag makes one pass. The core keeps no cache, and Tag.Get for each key was half of a small call's time.
func (f *Field) readTag(tag string) {
	for tag != "" {
		key, rest, _ := strings.Cut(tag, `:"`)
		end := closingQuote(rest)
		f.set(key, rest[:end])
		tag = strings.TrimLeft(rest[end:], `" `)
	}
}

func (f *Field) set(key, value string) {
	switch key {
	case "json":
		name, options, _ := strings.Cut(value, ",")
		f.Name = name
		f.OmitEmpty = strings.Contains(options, "omit")
	case "doc":
		f.Doc = strings.ReplaceAll(value, `\"`, `"`)
	case "required":
		f.Required = true
	case "verbatim":
		f.Verbatim = true
	case "shorthand":
		f.Shorthand = true
	case "strict":
		f.Strict = true
	case "maxcount":
		f.MaxCount = int(*number(value))
	case "enum":
		f.Enum = strings.Split(value, ",")
	case "min":
		f.Min = number(value)
	case "above":
		f.Above = number(value)
	case "max":
		f.Max = number(value)
	}
}

func closingQuote(text string) (at int) {
	for ; at < len(text) && text[at] != '"'; at++ {
		if text[at] == '\\' {
			at++
		}
	}
	return at
}

func number(text string) *float64 {
	value, _ := strconv.ParseFloat(text, 64) // a test holds every tag to reflect's reading of it
	return &value
}
