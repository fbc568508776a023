package request

import (
	"bytes"
	"encoding/json"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// DecodeArgs fills an arguments struct from JSON as models and shells write it: numbers and booleans
// may be text, and null or "" means absent.
func DecodeArgs[A any](raw json.RawMessage) (args A, err error) {
	arguments := Arguments(reflect.TypeFor[A]())
	names := make([]string, len(arguments))
	for i, argument := range arguments {
		names[i] = argument.Name
	}
	if len(raw) == 0 {
		return args, nil
	}
	stream := json.NewDecoder(bytes.NewReader(raw))
	_, err = eachField(stream, "args", names, func(i int) error {
		var value json.RawMessage
		if err := stream.Decode(&value); err != nil || absent(value) {
			return explain(err, "args")
		}
		return arguments[i].decode(value, reflect.ValueOf(&args).Elem().FieldByIndex(arguments[i].index))
	})
	return args, err
}

func absent(raw json.RawMessage) bool {
	return len(raw) == 0 || string(raw) == "null" || strings.Trim(string(raw), `" `) == ""
}

func (a Argument) decode(raw json.RawMessage, field reflect.Value) error {
	switch {
	case a.Type == "object" || a.Type == "array":
		return explain(json.Unmarshal(raw, field.Addr().Interface()), a.Name)
	case a.List:
		return a.decodeList(raw, field)
	case field.Kind() == reflect.Pointer:
		field.Set(reflect.New(field.Type().Elem()))
		field = field.Elem()
	}
	return a.decodeScalar(raw, field)
}

func (a Argument) decodeList(raw json.RawMessage, field reflect.Value) error {
	var items []json.RawMessage
	if json.Unmarshal(raw, &items) != nil {
		items = []json.RawMessage{raw}
	}
	field.Set(reflect.MakeSlice(field.Type(), len(items), len(items)))
	for i, item := range items {
		if err := a.decodeScalar(item, field.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func (a Argument) decodeScalar(raw json.RawMessage, field reflect.Value) error {
	var text string
	if json.Unmarshal(raw, &text) != nil {
		text = string(raw)
	}
	wrong := func(want string) error {
		return Errorf(InvalidArgument, "%s must be %s, not %.60s", a.Name, want, raw)
	}
	switch a.Type {
	case "string":
		if strings.ContainsRune("[{tf", rune(raw[0])) {
			return wrong("text")
		}
		field.SetString(text)
	case "boolean":
		value, ok := parseBool(text)
		if !ok {
			return wrong("true or false")
		}
		field.SetBool(value)
	case "integer":
		value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil || value != math.Trunc(value) {
			return wrong("a whole number")
		}
		// Checked here too, because a huge value would wrap on its way into an int.
		if err := a.checkNumber(value); err != nil {
			return err
		}
		field.SetInt(int64(value))
	default:
		value, want, ok := a.parseNumber(text)
		if !ok {
			return wrong(want)
		}
		field.SetFloat(value)
	}
	return nil
}

func (a Argument) parseNumber(text string) (value float64, want string, ok bool) {
	if value, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil {
		return value, "", true
	}
	if !strings.HasSuffix(a.Name, "_minutes") {
		return 0, "a number", false
	}
	seconds, ok := ParseDuration(text)
	return seconds / 60, "a number of minutes or a length such as 90s, 6m or 1h30m", ok
}

func parseBool(text string) (value, ok bool) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "1", "yes", "on":
		return true, true
	case "false", "0", "no", "off":
		return false, true
	}
	return false, false
}
