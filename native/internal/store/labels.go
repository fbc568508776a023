package store

import (
	"maps"

	"github.com/eta/eta/hostabi"
)

// labels is what can tell apart runs of equal start, length and outcome.
type labels struct {
	id, item, batch string
	tags            hostabi.Tags
}

func labelsOf(run *hostabi.Run) labels { return labels{run.ID, run.Item, run.Batch, run.Tags} }

// putOn gives a copy of the run with these labels, since an import must not change its caller's runs.
func (l labels) putOn(run hostabi.Run) *hostabi.Run {
	run.ID = l.id
	run.Item = l.item
	run.Batch = l.batch
	run.Tags = l.tags
	return &run
}

// filledFrom adds what another record of the run knows, and changes nothing that was known.
func (l labels) filledFrom(other labels) labels {
	if l.id == "" {
		l.id = other.id
	}
	if l.item == "" {
		l.item = other.item
	}
	if l.batch == "" {
		l.batch = other.batch
	}
	l.tags = unionOf(l.tags, other.tags)
	return l
}

func unionOf(known, other hostabi.Tags) hostabi.Tags {
	if known == other || other.IsZero() {
		return known
	}
	if known.IsZero() {
		return other
	}
	values := other.Values()
	maps.Copy(values, known.Values())
	union, err := hostabi.NewTags(values)
	if err != nil {
		return known // together they are over the limit
	}
	return union
}
