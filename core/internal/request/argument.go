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
	var all []Argument
	for _, field := range reflect.VisibleFields(args) {
		if field.Anonymous || !field.IsExported() || field.Tag.Get("json") == "-" {
			continue
		}
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		argument := Argument{
			Name: name, Doc: field.Tag.Get("doc"), Required: field.Tag.Get("required") != "",
			Min: bound(field, "min"), Above: bound(field, "above"), Max: bound(field, "max"),
			index: field.Index, verbatim: field.Tag.Get("verbatim") != "",
		}
		argument.Type, argument.List = schemaType(field.Type)
		if words := field.Tag.Get("enum"); words != "" {
			argument.Enum = strings.Split(words, ",")
		}
		all = append(all, argument)
	}
	return all
}

func bound(field reflect.StructField, tag string) *float64 {
	value, err := strconv.ParseFloat(field.Tag.Get(tag), 64)
	if err != nil {
		return nil
	}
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
