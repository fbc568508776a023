package runfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/eta/eta/core/internal/runfile/parse"
	"github.com/eta/eta/core/internal/runfile/record"
	"github.com/eta/eta/core/internal/runfile/syntax"
	"github.com/eta/eta/hostabi"
)

const (
	// maxCachedTags bounds the memory for a file whose every row has other tags.
	maxCachedTags = 4096
	// maxExactDigits is how many digits a float64 holds. A longer number is an id.
	maxExactDigits = 15
)

// tagsOf gathers a record's tags from its tool, its tag columns and its "tags" object.
func (c *collector) tagsOf(r record.Record) (hostabi.Tags, error) {
	if record.IsNone(c.options.TagColumn) {
		return hostabi.Tags{}, nil
	}
	object := r.TagsObject()
	found := c.tagList(r, object != "")
	if len(found) == 0 && object == "" {
		return hostabi.Tags{}, nil
	}
	for _, tag := range found {
		c.noteTag(tag.Key)
	}
	key := cacheKey(found, object)
	if tags, known := c.tags[key]; known {
		return tags, nil
	}
	tags, err := newTags(found, object)
	switch {
	case err != nil && (r.HasEtaShape() || c.options.TagColumn != ""):
		return tags, fmt.Errorf("%w; correct the tags, or choose them with %s (none for no tags)", err, record.TagOption())
	case err != nil:
		c.note("tags that are not text or numbers, or are over the limits, were left out")
	}
	if len(c.tags) >= maxCachedTags {
		clear(c.tags)
	}
	c.tags[key] = tags
	return tags, nil
}

func (c *collector) tagList(r record.Record, hasObject bool) (found []record.Tag) {
	if r.Tool.Tags != nil {
		found = slices.DeleteFunc(r.Tool.Tags(r), func(t record.Tag) bool { return t.Value == nil || t.Value == "" })
	}
	for _, i := range r.TagColumns {
		if hasObject && r.Keys[i] == "tags" {
			continue
		}
		if value := c.tagValue(r, i); value != nil {
			found = append(found, record.Tag{Key: strings.TrimSpace(r.Names[i]), Value: value})
		}
	}
	return found
}

// tagValue gives text, a float64 or nil. JSON says which it holds; in a table a cell that reads as a number is one.
func (c *collector) tagValue(r record.Record, column int) any {
	text := r.Text(column)
	switch kind := r.Kind(column); {
	case text == "" || kind == syntax.Nested || kind == syntax.Untyped && parse.IsMissing(text):
		return nil
	case kind == syntax.Quoted || looksLikeID(text):
		return text
	}
	numbers := c.numbers // a copy, because a tag must not settle how the durations are read
	if size, err := numbers.Read(text); err == nil {
		return size
	}
	if size, err := strconv.ParseFloat(text, 64); err == nil && strings.Trim(text, parse.Digits+".-") == "" {
		return size
	}
	return text
}

// looksLikeID is true of 007, of a commit such as 1234e56 and of more digits than a number can hold.
func looksLikeID(text string) bool {
	whole, rest := parse.Span(text, parse.Digits)
	isHex := strings.HasPrefix(rest, "e") && len(text) >= 7 && strings.Trim(rest[1:], parse.Digits) == ""
	return len(whole) > 1 && whole[0] == '0' || len(whole) > maxExactDigits || isHex
}

func cacheKey(found []record.Tag, object string) string {
	var key []byte
	for _, tag := range found {
		key = strconv.AppendQuote(key, tag.Key)
		switch value := tag.Value.(type) {
		case string:
			key = strconv.AppendQuote(key, value)
		case float64:
			key = strconv.AppendFloat(key, value, 'b', -1, 64)
		}
	}
	return string(key) + object
}

func newTags(found []record.Tag, object string) (tags hostabi.Tags, err error) {
	if object != "" {
		err = tags.UnmarshalJSON([]byte(object))
	}
	if err != nil || len(found) == 0 {
		return tags, err
	}
	values := tags.Values()
	if values == nil {
		values = map[string]any{}
	}
	for _, tag := range found {
		values[tag.Key] = tag.Value
	}
	return hostabi.NewTags(values)
}

func (c *collector) noteTag(key string) {
	if len(c.tagKeys) < hostabi.MaxTags && !slices.Contains(c.tagKeys, key) {
		c.tagKeys = append(c.tagKeys, strings.Clone(key))
	}
}

func (c *collector) tagsNote() string {
	quoted := make([]string, len(c.tagKeys))
	for i, key := range c.tagKeys {
		quoted[i] = fmt.Sprintf("%.60q", key)
	}
	return "took " + strings.Join(quoted, ", ") + " as tags; " + record.TagOption() + " chooses them, or none"
}
