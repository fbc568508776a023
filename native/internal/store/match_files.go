package store

import "slices"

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

// A pairing takes an incoming run and a known run for one run when their keys are equal.
type pairing struct{ incoming, known key }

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

// absorb takes one file's rows into the known runs that have the same timing. Each row is a run of
// its own, so it pairs with a different known run or is added.
func absorb(known []knownRun, rows []incomingRun) []knownRun {
	if len(known) == 0 {
		for _, row := range rows {
			known = append(known, row.asNew())
		}
		return known
	}
	matches := newMatching(len(rows), len(known))
	for _, rule := range pairings {
		if !slices.Contains(matches.partners, noPartner) {
			break
		}
		rule.apply(matches, known, rows)
	}
	for i, row := range rows {
		if !matches.isMatched(i) {
			known = append(known, row.asNew())
		}
	}
	return known
}

func (p pairing) apply(matches matching, known []knownRun, rows []incomingRun) {
	free := map[labels][]int{}
	for i := range known {
		if picked, ok := p.known(known[i].labels); ok && !matches.taken[i] {
			free[picked] = append(free[picked], i)
		}
	}
	for i, row := range rows {
		picked, ok := p.incoming(labelsOf(row.run))
		candidates := free[picked]
		if ok && len(candidates) > 0 && matches.pair(i, candidates[0]) {
			free[picked] = candidates[1:]
			known[candidates[0]].learnFrom(row.run)
		}
	}
}
