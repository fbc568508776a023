package request

import (
	"reflect"

	"github.com/eta/eta/internal/schema"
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
}

// Arguments gives embedders the description of an arguments struct.
func Arguments(args reflect.Type) []Argument {
	fields := schema.Of(args).Fields()
	all := make([]Argument, len(fields))
	for i, field := range fields {
		kind := field.Kind
		if field.Repeatable() {
			kind = field.Element().Kind
		}
		all[i] = Argument{
			Name: field.Name, Doc: field.Doc, Type: kind.JSONType(), List: field.Repeatable(), Required: field.Required,
			Enum: field.Enum, Min: field.Min, Above: field.Above, Max: field.Max,
		}
	}
	return all
}
