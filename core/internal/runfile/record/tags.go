package record

import (
	"slices"
	"strings"

	"github.com/eta/eta/core/internal/runfile/parse"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/runcsv"
)

// Tag is a value that a tool's record gives: text or a float64.
type Tag struct {
	Key   string
	Value any
}

// chooseTags finds the columns that are tags: those asked for, or else the rest of a record in eta's own shape.
func (l *Layout) chooseTags() {
	for _, name := range l.choices.TagColumns() {
		if i := l.find(name); i >= 0 {
			l.TagColumns = append(l.TagColumns, i)
		}
	}
	if l.choices.Tags != "" || !l.HasEtaShape() {
		return
	}
	usual := UsualNames()
	reserved := untaggedNames + strings.Join(usual[Start:], " ") + " "
	for i, key := range l.Keys {
		stem, _ := StemOf(parse.Words(l.Names[i]))
		if key != "" && !parse.Among(reserved, key) && (stem == "" || !parse.Among(reserved, stem)) && !slices.Contains(l.Column[:], i) {
			l.TagColumns = append(l.TagColumns, i)
		}
	}
	if len(l.TagColumns) > hostabi.MaxTags {
		l.TagColumns = nil
		l.TooManyTags = true
	}
}

// HasEtaShape is true of the columns in which eta takes runs from any program.
func (l *Layout) HasEtaShape() bool { return l.Has("lane", "startedat", "durationseconds") }

// TagsObject gives the record's "tags" if they are a JSON object. Other programs keep lists and words there.
func (r Record) TagsObject() string {
	text := parse.Trim(r.Named("tags"))
	if !strings.HasPrefix(text, "{") {
		return ""
	}
	if r.Guarded && r.Tool.IsEta {
		return runcsv.Unguard(text)
	}
	return text
}

// untaggedNames are, beside the usual names of the roles, the columns that say nothing of the work ahead.
const untaggedNames = " id source guessseconds "
