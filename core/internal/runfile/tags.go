package runfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

const (
	// maxCachedTags bounds the memory for a file whose every row has other tags.
	maxCachedTags = 4096
	// maxExactDigits is how many digits a float64 holds. A longer number is an id.
	maxExactDigits = 15
	// untaggedNames are, beside the usual names of the roles, the columns that say nothing of the work ahead.
	untaggedNames = " id source guessseconds "
)

// tag is a value that a tool's record gives: text or a float64.
type tag struct {
	key   string
	value any
}

// tagColumns gives the names that the option lists.
func (o Options) tagColumns() (names []string) {
	if isNone(o.TagColumn) {
		return nil
	}
	for name := range strings.SplitSeq(o.TagColumn, ",") {
		if name = strings.TrimSpace(name); name != "" {
			names = append(names, name)
		}
	}
	return names
}

func tagOption() string { return request.Arg("tag_column") }

func isNone(option string) bool { return strings.EqualFold(option, "none") }

// chooseTags finds the columns that are tags: those asked for, or else the rest of a record in eta's own shape.
func (l *layout) chooseTags(options Options) {
	for _, name := range options.tagColumns() {
		if i := l.find(name); i >= 0 {
			l.tagColumns = append(l.tagColumns, i)
		}
	}
	if options.TagColumn != "" || !l.hasOwnShape() {
		return
	}
	usual := usualNames()
	reserved := untaggedNames + strings.Join(usual[start:], " ") + " "
	for i, key := range l.keys {
		stem, _ := stemOf(words(l.names[i]))
		if key != "" && !among(reserved, key) && (stem == "" || !among(reserved, stem)) && !slices.Contains(l.column[:], i) {
			l.tagColumns = append(l.tagColumns, i)
		}
	}
	if len(l.tagColumns) > hostabi.MaxTags {
		l.tagColumns = nil
		l.tooManyTags = true
	}
}

func (l *layout) hasOwnShape() bool { return l.has("lane", "startedat", "durationseconds") }

// tagsOf gathers a record's tags from its tool, its tag columns and its "tags" object.
func (c *collector) tagsOf(r record) (hostabi.Tags, error) {
	if isNone(c.options.TagColumn) {
		return hostabi.Tags{}, nil
	}
	object := r.tagsObject()
	found := c.tagList(r, object != "")
	if len(found) == 0 && object == "" {
		return hostabi.Tags{}, nil
	}
	for _, tag := range found {
		c.noteTag(tag.key)
	}
	key := cacheKey(found, object)
	if tags, known := c.tags[key]; known {
		return tags, nil
	}
	tags, err := newTags(found, object)
	switch {
	case err != nil && (r.hasOwnShape() || c.options.TagColumn != ""):
		return tags, fmt.Errorf("%w; correct the tags, or choose them with %s (none for no tags)", err, tagOption())
	case err != nil:
		c.note("tags that are not text or numbers, or are over the limits, were left out")
	}
	if len(c.tags) >= maxCachedTags {
		clear(c.tags)
	}
	c.tags[key] = tags
	return tags, nil
}

// tagsObject gives the record's "tags" if they are a JSON object. Other programs keep lists and words there.
func (r record) tagsObject() string {
	text := trim(r.named("tags"))
	if !strings.HasPrefix(text, "{") {
		return ""
	}
	if r.guarded && r.tool.own {
		return unguard(text)
	}
	return text
}

func (c *collector) tagList(r record, hasObject bool) (found []tag) {
	if r.tool.tags != nil {
		found = slices.DeleteFunc(r.tool.tags(r), func(t tag) bool { return t.value == nil || t.value == "" })
	}
	for _, i := range r.tagColumns {
		if hasObject && r.keys[i] == "tags" {
			continue
		}
		if value := c.tagValue(r, i); value != nil {
			found = append(found, tag{strings.TrimSpace(r.names[i]), value})
		}
	}
	return found
}

// tagValue gives text, a float64 or nil. JSON says which it holds; in a table a cell that reads as a number is one.
func (c *collector) tagValue(r record, column int) any {
	text := r.text(column)
	switch kind := r.kind(column); {
	case text == "" || kind == nested || kind == untyped && isMissing(text):
		return nil
	case kind == quoted || looksLikeID(text):
		return text
	}
	numbers := c.numbers // a copy, because a tag must not settle how the durations are read
	if size, err := numbers.parse(text); err == nil {
		return size
	}
	if size, err := strconv.ParseFloat(text, 64); err == nil && strings.Trim(text, digits+".-") == "" {
		return size
	}
	return text
}

// looksLikeID is true of 007, of a commit such as 1234e56 and of more digits than a number can hold.
func looksLikeID(text string) bool {
	whole, rest := span(text, digits)
	isHex := strings.HasPrefix(rest, "e") && len(text) >= 7 && strings.Trim(rest[1:], digits) == ""
	return len(whole) > 1 && whole[0] == '0' || len(whole) > maxExactDigits || isHex
}

func cacheKey(found []tag, object string) string {
	var key []byte
	for _, tag := range found {
		key = strconv.AppendQuote(key, tag.key)
		switch value := tag.value.(type) {
		case string:
			key = strconv.AppendQuote(key, value)
		case float64:
			key = strconv.AppendFloat(key, value, 'b', -1, 64)
		}
	}
	return string(key) + object
}

func newTags(found []tag, object string) (tags hostabi.Tags, err error) {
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
		values[tag.key] = tag.value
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
	return "took " + strings.Join(quoted, ", ") + " as tags; " + tagOption() + " chooses them, or none"
}
