package request

import (
	"encoding/json"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/schema"
	"github.com/eta/eta/internal/typed"
)

// decodeScalar reads one valid JSON value that is neither a list nor an object of fixed fields.
func (r *rule) decodeScalar(raw []byte, into reflect.Value) error {
	if r.Pointer {
		into.Set(reflect.New(r.Type))
		into = into.Elem()
	}
	switch r.Kind {
	case schema.Text:
		return r.decodeText(raw, into)
	case schema.Boolean:
		return r.decodeBoolean(raw, into)
	case schema.Integer:
		return r.decodeInteger(raw, into)
	case schema.Number:
		return r.decodeNumber(raw, into)
	case schema.Tags:
		return r.decodeTags(raw, into.Addr().Interface().(*hostabi.Tags))
	}
	return explain(into.Addr().Interface().(json.Unmarshaler).UnmarshalJSON(raw), r.Name)
}

// decodeTags remembers what it has read, because tags are most of an item's cost and items often share them.
func (r *rule) decodeTags(raw []byte, into *hostabi.Tags) error {
	const mostKnownTags = 1024
	if raw[0] != '{' {
		return r.mustBe(`a JSON object such as {"event": "push"}`, raw)
	}
	if tags, known := r.knownTags[string(raw)]; known {
		*into = tags
		return nil
	}
	if err := into.UnmarshalJSON(raw); err != nil {
		return explain(err, r.Name)
	}
	if r.knownTags == nil {
		r.knownTags = map[string]hostabi.Tags{}
	}
	if len(r.knownTags) < mostKnownTags {
		r.knownTags[string(raw)] = *into
	}
	return nil
}

func (r *rule) mustBe(want string, raw []byte) error {
	return Errorf(InvalidArgument, "%s must be %s, not %.60s", Arg(r.Name), want, raw)
}

// isText reports a string, or a number, whose digits serve as text.
func isText(raw []byte) bool { return !strings.ContainsRune("[{tfn", rune(raw[0])) }

func (r *rule) decodeText(raw []byte, into reflect.Value) error {
	switch {
	case len(raw) > largeRequest && raw[0] == '"' && !r.Verbatim: // so that it is not copied only to be refused
		return r.tooLong(len(raw) - len(`""`))
	case isText(raw):
		into.SetString(textOf(raw))
	case !absent(raw):
		return r.mustBe("text", raw)
	}
	return nil
}

func (r *rule) decodeBoolean(raw []byte, into reflect.Value) error {
	value, ok := typed.Boolean(textOf(raw))
	if !ok {
		return r.mustBe("true or false", raw)
	}
	into.SetBool(value)
	return nil
}

func (r *rule) decodeInteger(raw []byte, into reflect.Value) error {
	value, err := strconv.ParseFloat(strings.TrimSpace(textOf(raw)), 64)
	if err != nil || value != math.Trunc(value) {
		return r.mustBe("a whole number", raw)
	}
	// Checked here too, because a huge value would wrap on its way into an int.
	if err := r.checkNumber(value); err != nil {
		return err
	}
	into.SetInt(int64(value))
	return nil
}

func (r *rule) decodeNumber(raw []byte, into reflect.Value) error {
	text := strings.TrimSpace(textOf(raw))
	if strings.Contains(r.Name, "percent") {
		text = strings.TrimSpace(strings.TrimSuffix(text, "%"))
	}
	if value, err := strconv.ParseFloat(text, 64); err == nil {
		into.SetFloat(value)
		return nil
	}
	if percent, err := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(text, "%")), 64); err == nil && r.Name == "success_rate" {
		into.SetFloat(percent / 100)
		return nil
	}
	if !strings.HasSuffix(r.Name, "_minutes") {
		return r.mustBe("a number", raw)
	}
	seconds, ok := ParseDuration(text)
	if !ok {
		return r.mustBe("a number of minutes or a length such as 90s, 6m or 1h30m", raw)
	}
	into.SetFloat(seconds / 60)
	return nil
}
