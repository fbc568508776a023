package hostabi

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// Limits on one run's tags.
const (
	MaxTags     = 32
	maxTagBytes = 16 << 10
)

// Tags is what was known of a run before it started. In JSON it is an object whose values are text (a
// category) or numbers (a size). It is not a map, so that a [Run] can be compared with ==.
type Tags struct {
	// object is JSON with sorted keys, or empty for no tags.
	object string
}

// NewTags takes values that are text, numbers or booleans. A boolean is a category, and nil or empty
// text is no tag.
func NewTags(values map[string]any) (Tags, error) {
	if len(values) > MaxTags {
		return Tags{}, fmt.Errorf("there are %d tags; the limit is %d", len(values), MaxTags)
	}
	kept := make(map[string]any, len(values))
	for _, key := range slices.Sorted(maps.Keys(values)) {
		switch value := values[key].(type) {
		case nil:
		case string:
			if value != "" {
				kept[key] = value
			}
		case bool:
			kept[key] = strconv.FormatBool(value)
		case float64, int, int64:
			kept[key] = value
		default:
			return Tags{}, fmt.Errorf("tag %.60q must be text or a number", key)
		}
	}
	if len(kept) == 0 {
		return Tags{}, nil
	}
	object, err := json.Marshal(kept)
	if err != nil {
		return Tags{}, errors.New("a tag's number must be finite")
	}
	if len(object) > maxTagBytes {
		return Tags{}, errTagsTooLong()
	}
	return Tags{string(object)}, nil
}

func errTagsTooLong() error {
	return fmt.Errorf("the tags are over the limit of %d kB", maxTagBytes>>10)
}

// Values gives a copy of the tags, each a string or a float64. It is nil for no tags.
func (t Tags) Values() (values map[string]any) {
	_ = json.Unmarshal([]byte(t.object), &values) // fails only for no tags
	return values
}

// IsZero reports whether there are no tags.
func (t Tags) IsZero() bool { return t.object == "" }

// String is the tags as JSON with sorted keys, or empty for no tags.
func (t Tags) String() string { return t.object }

// MarshalJSON writes an object.
func (t Tags) MarshalJSON() ([]byte, error) {
	if t.IsZero() {
		return []byte("{}"), nil
	}
	return []byte(t.object), nil
}

// UnmarshalJSON reads an object or null.
func (t *Tags) UnmarshalJSON(data []byte) (err error) {
	// Escapes and white space can make the text longer than the tags that it holds.
	if len(data) > 8*maxTagBytes {
		return errTagsTooLong()
	}
	var values map[string]any
	if json.Unmarshal(data, &values) != nil {
		return fmt.Errorf(`tags must be an object such as {"event": "push"}, not %.60s`, bytes.TrimSpace(data))
	}
	*t, err = NewTags(values)
	return err
}
