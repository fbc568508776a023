package model

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/eta/eta/core/internal/portable"
	"github.com/eta/eta/hostabi"
)

// mostConditionals bounds the fits for items that each have other tags. Later ones share the last fit. Chosen.
const mostConditionals = 8

// features is what the lane's runs say of names and tags.
type features struct {
	// past has all of the lane's runs, as a long batch may have pushed an item out of the lane's pool.
	past       []observation
	otherLanes otherLanes
	items      map[string]bool
	tagKeys    map[string]bool
	parsed     map[hostabi.Tags]tagValues

	conditionals map[string]*conditional
	latest       *conditional
}

// tagValues has a value for each key.
type tagValues map[string]tagValue

type tagValue struct {
	category string
	// logSize is set for a number above zero, which is a category too: 32 CPUs may be one kind of job.
	logSize float64
	isSize  bool
}

func (m *Model) describe() *features {
	if m.features != nil {
		return m.features
	}
	f := &features{
		past:         observe(m.history.Runs),
		otherLanes:   fitOtherLanes(m.history.Others),
		items:        map[string]bool{},
		tagKeys:      map[string]bool{},
		parsed:       map[hostabi.Tags]tagValues{},
		conditionals: map[string]*conditional{},
	}
	for _, past := range f.past {
		if past.run.Item != "" {
			f.items[past.run.Item] = true
		}
	}
	m.features = f
	return f
}

// seen reports whether an item has a run, in this lane or another.
func (f *features) seen(item string) bool {
	_, elsewhere := f.otherLanes.effects[item]
	return elsewhere || f.items[item]
}

func (f *features) values(tags hostabi.Tags) tagValues {
	if tags.IsZero() {
		return nil
	}
	values := f.parsed[tags]
	if values == nil {
		values = parseTags(tags)
		f.parsed[tags] = values
	}
	return values
}

func parseTags(tags hostabi.Tags) tagValues {
	values := tagValues{}
	for key, value := range tags.Values() {
		switch value := value.(type) {
		case string:
			values[key] = tagValue{category: value}
		case float64:
			number := tagValue{category: strconv.FormatFloat(value, 'g', -1, 64), isSize: value > 0}
			if number.isSize {
				number.logSize = portable.Log(value)
			}
			values[key] = number
		}
	}
	return values
}

// featureSet says which features of a coming run are known, of those that past runs have too.
type featureSet struct {
	named   bool
	tagKeys []string
}

func (f *features) featureSetOf(evidence Evidence) featureSet {
	known := featureSet{named: evidence.Item != "" && len(f.items)+len(f.otherLanes.effects) > 0}
	if evidence.Tags.IsZero() {
		return known
	}
	// Parsing is put off until a coming run has tags.
	if len(f.parsed) == 0 {
		f.readTagKeys()
	}
	keys := slices.Sorted(maps.Keys(f.values(evidence.Tags)))
	known.tagKeys = slices.DeleteFunc(keys, func(key string) bool { return !f.tagKeys[key] })
	return known
}

func (f *features) readTagKeys() {
	for _, past := range f.past {
		f.values(past.run.Tags)
	}
	for _, values := range f.parsed {
		for key := range values {
			f.tagKeys[key] = true
		}
	}
}

func (s featureSet) isEmpty() bool { return !s.named && len(s.tagKeys) == 0 }

func (s featureSet) key() string {
	return strconv.FormatBool(s.named) + strings.Join(s.tagKeys, "\x00")
}

// peerKey is what a run's peers share, or empty when it can have none.
func (s featureSet) peerKey(item string, tags tagValues) string {
	if s.named {
		return item
	}
	var key strings.Builder
	for _, tag := range s.tagKeys {
		key.WriteString(tags[tag].category)
		key.WriteByte(0)
	}
	return key.String()
}
