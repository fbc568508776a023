package request

import (
	"reflect"
	"strconv"
	"strings"
)

// Argument describes one argument of an op, for building flags, forms and schemas.
type Argument struct {
	Name string
	Doc  string
	// Type is a JSON Schema type: string, integer, number, boolean, array or object.
	Type string
	// List means that several values of Type may be given as well as one.
	List     bool
	Required bool
	// Enum lists the only values allowed, when there is such a list.
	Enum []string
	// Min and Max are inclusive bounds and Above an exclusive one; nil where there is none.
	Min, Above, Max *float64

	index []int
	// verbatim text keeps its white space and is not held to maxText.
	verbatim bool
}

// Arguments reads the tags of an arguments struct.
func Arguments(args reflect.Type) []Argument {
	all := make([]Argument, 0, args.NumField())
	for _, field := range reflect.VisibleFields(args) {
		if field.Anonymous || !field.IsExported() {
			continue
		}
		argument := Argument{index: field.Index}
		argument.Type, argument.List = schemaType(field.Type)
		if argument.readTag(string(field.Tag)); argument.Name != "-" {
			all = append(all, argument)
		}
	}
	return all
}

// readTag makes one pass. The core keeps no cache, and Tag.Get for each key was half of a small call's time.
func (a *Argument) readTag(tag string) {
	for tag != "" {
		key, rest, _ := strings.Cut(tag, `:"`)
		end := closingQuote(rest)
		value := rest[:end]
		switch tag = strings.TrimLeft(rest[end:], `" `); key {
		case "json":
			a.Name, _, _ = strings.Cut(value, ",")
		case "doc":
			a.Doc = strings.ReplaceAll(value, `\"`, `"`)
		case "required":
			a.Required = true
		case "verbatim":
			a.verbatim = true
		case "enum":
			a.Enum = strings.Split(value, ",")
		case "min":
			a.Min = bound(value)
		case "above":
			a.Above = bound(value)
		case "max":
			a.Max = bound(value)
		}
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

func bound(text string) *float64 {
	value, _ := strconv.ParseFloat(text, 64) // a test holds every tag to reflect's reading of it
	return &value
}

func schemaType(t reflect.Type) (name string, list bool) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch t.Kind() {
	case reflect.String:
		return "string", false
	case reflect.Int:
		return "integer", false
	case reflect.Float64:
		return "number", false
	case reflect.Bool:
		return "boolean", false
	case reflect.Slice:
		if t.Elem().Kind() == reflect.Float64 {
			return "number", true
		}
		return "array", false
	default:
		return "object", false
	}
}
