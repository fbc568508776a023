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

// A key picks the labels that a pairing compares. It gives false to leave a run out of the pairing.
type key func(labels) (labels, bool)

func byID(l labels) (labels, bool) { return labels{id: l.id}, l.id != "" }
func byAllButID(l labels) (labels, bool) {
	return labels{item: l.item, batch: l.batch, tags: l.tags}, true
}
func byItem(l labels) (labels, bool)    { return labels{item: l.item}, true }
func ifUnnamed(l labels) (labels, bool) { return labels{}, l.item == "" }
func always(labels) (labels, bool)      { return labels{}, true }

// withID and withoutID narrow a key.
func withID(inner key) key {
	return func(l labels) (labels, bool) {
		picked, ok := inner(l)
		return picked, ok && l.id != ""
	}
}

func withoutID(inner key) key {
	return func(l labels) (labels, bool) {
		picked, ok := inner(l)
		return picked, ok && l.id == ""
	}
}

// A pairing takes an arrival and a known run for one run when their keys are equal.
type pairing struct{ arriving, known key }

// pairings lists the ways to recognise a run, surest first. Two IDs or two items that differ are two runs.
// Two batches are not: a resumed pipeline lists the tasks that it reuses with their first times.
var pairings = []pairing{
	{byID, byID},
	{withID(byAllButID), withoutID(byAllButID)},
	{withoutID(byAllButID), byAllButID},
	{withID(byItem), withoutID(byItem)},
	{withoutID(byItem), byItem},
	{withID(always), withoutID(ifUnnamed)},
	{withoutID(always), ifUnnamed},
	{withID(ifUnnamed), withoutID(always)},
	{withoutID(ifUnnamed), always},
}

// absorb takes one file's rows, all alike, into the known runs that are like them. Each row is a run of
// its own, so it pairs with a different known run or is added.
func absorb(known []record, rows []arrival) []record {
	if len(known) > 0 {
		taken := make([]bool, len(known))
		for i := 0; i < len(pairings) && len(rows) > 0; i++ {
			rows = pairings[i].apply(known, taken, rows)
		}
	}
	for _, row := range rows {
		known = append(known, record{likeness: row.likeness, labels: labelsOf(row.run), guess: row.run.GuessSeconds, arrived: row.run})
	}
	return known
}

// apply pairs what it can, and gives the rows that are left.
func (p pairing) apply(known []record, taken []bool, rows []arrival) []arrival {
	free := map[labels][]int{}
	for i := range known {
		if picked, ok := p.known(known[i].labels); ok && !taken[i] {
			free[picked] = append(free[picked], i)
		}
	}
	left := rows[:0]
	for _, row := range rows {
		picked, ok := p.arriving(labelsOf(row.run))
		matches := free[picked]
		if !ok || len(matches) == 0 {
			left = append(left, row)
			continue
		}
		free[picked] = matches[1:]
		taken[matches[0]] = true
		known[matches[0]].learnFrom(row.run)
	}
	return left
}
