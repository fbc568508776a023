package agents

import (
	"reflect"
	"strings"
)

// replySchema describes the JSON of a reply's type. Objects are left open, because replies gain fields.
func replySchema(t reflect.Type) Schema {
	switch t.Kind() {
	case reflect.Pointer:
		return replySchema(t.Elem())
	case reflect.Struct:
		return objectSchema(t)
	case reflect.Map:
		return Schema{Type: "object", AdditionalProperties: new(replySchema(t.Elem()))}
	case reflect.Slice:
		return Schema{Type: "array", Items: new(replySchema(t.Elem()))}
	case reflect.String:
		return Schema{Type: "string"}
	case reflect.Bool:
		return Schema{Type: "boolean"}
	case reflect.Int, reflect.Int64:
		return Schema{Type: "integer"}
	default:
		return Schema{Type: "number"}
	}
}

func objectSchema(t reflect.Type) Schema {
	object := Schema{Type: "object", Properties: map[string]Schema{}}
	for _, field := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if !field.IsExported() || field.Anonymous || name == "-" {
			continue
		}
		schema := replySchema(field.Type)
		if words := field.Tag.Get("enum"); words != "" {
			schema.Enum = strings.Split(words, ",")
		}
		if !strings.Contains(options, "omit") {
			object.Required = append(object.Required, name)
			if field.Type.Kind() == reflect.Pointer {
				schema.Type = []any{schema.Type, "null"}
			}
		}
		object.Properties[name] = schema
	}
	return object
}
