package agents

import "github.com/eta/eta/internal/schema"

// Schema is the part of JSON Schema that arguments and replies need.
type Schema struct {
	// Type is one name, or a list of a name and "null".
	Type             any               `json:"type"`
	Description      string            `json:"description,omitempty"`
	Enum             []string          `json:"enum,omitempty"`
	Minimum          *float64          `json:"minimum,omitempty"`
	ExclusiveMinimum *float64          `json:"exclusiveMinimum,omitempty"`
	Maximum          *float64          `json:"maximum,omitempty"`
	Items            *Schema           `json:"items,omitempty"`
	Properties       map[string]Schema `json:"properties,omitempty"`
	Required         []string          `json:"required,omitempty"`
	// AdditionalProperties is a *Schema, or true for any value.
	AdditionalProperties any `json:"additionalProperties,omitempty"`
}

// direction says whether a schema is of what a model sends or of what it gets back.
type direction int

const (
	ofArguments direction = iota
	ofReply
)

// schemaOf gives each argument one type, though the core takes more, because some model providers refuse
// a schema with two. Objects are left open, because replies gain fields.
func schemaOf(value schema.Field, way direction) Schema {
	described := Schema{Type: value.Kind.JSONType()}
	switch value.Kind {
	case schema.List:
		described.Items = new(schemaOf(value.Element(), way))
	case schema.Map:
		described.AdditionalProperties = new(schemaOf(value.Element(), way))
	case schema.Tags:
		described.AdditionalProperties = true
	case schema.Object:
		described.addProperties(value.Fields(), way)
	default:
		described.Enum = value.Enum
		described.Minimum = value.Min
		described.ExclusiveMinimum = value.Above
		described.Maximum = value.Max
	}
	return described
}

func (s *Schema) addProperties(fields []schema.Field, way direction) {
	s.Properties = map[string]Schema{}
	for _, field := range fields {
		property := schemaOf(field, way)
		property.Description = field.Doc
		if way == ofReply && field.Nullable() {
			property.Type = []any{property.Type, "null"}
		}
		if field.Required || way == ofReply && !field.OmitEmpty {
			s.Required = append(s.Required, field.Name)
		}
		s.Properties[field.Name] = property
	}
}
