package store

import (
	"cmp"
	"math"
	"slices"

	"github.com/eta/eta/hostabi"
)

// timing is what two records of one run share. Times are whole microseconds, which survive a trip
// through text.
type timing struct {
	start, length float64
	outcome       int8
}

func timingOf(run *hostabi.Run) timing {
	t := timing{start: math.Round(float64(run.StartedAt) * 1e6), length: math.Round(run.DurationSeconds * 1e6)}
	if run.Success {
		t.outcome = 1
	}
	return t
}

// latestFirst is the order in which runs are offered to [retention].
func latestFirst(a, b timing) int {
	if a.start != b.start {
		return cmp.Compare(b.start, a.start)
	}
	return cmp.Or(cmp.Compare(b.length, a.length), cmp.Compare(b.outcome, a.outcome))
}

// incomingRun is a row of an imported file.
type incomingRun struct {
	timing
	run   *hostabi.Run
	file  int32
	index int32 // in its file
}

func (r incomingRun) asNew() knownRun {
	return knownRun{timing: r.timing, labels: labelsOf(r.run), guess: r.run.GuessSeconds, imported: r.run}
}

// knownRun is a row of the store, or a run that the import will add.
type knownRun struct {
	timing
	labels
	guess    float64
	row      int64
	imported *hostabi.Run // nil for a row of the store
	changed  bool
}

// learnFrom fills in what the run lacked from another record of it.
func (r *knownRun) learnFrom(run *hostabi.Run) {
	filled := r.filledFrom(labelsOf(run))
	if filled != r.labels {
		r.labels = filled
		r.changed = true
	}
	if r.guess == 0 && run.GuessSeconds != 0 {
		r.guess = run.GuessSeconds
		r.changed = true
	}
}

func (r *knownRun) toAdd() *hostabi.Run {
	if !r.changed {
		return r.imported
	}
	run := r.putOn(*r.imported)
	run.GuessSeconds = r.guess
	return run
}

// laneChanges is what an import does to one lane.
type laneChanges struct {
	add       []*hostabi.Run // latest first
	update    []knownRun
	remove    []int64
	trimmed   int
	retention retention
}

// orderIncoming folds each repeat of an ID into its first run, and sorts what is left. A repeat with the
// same timing in a later file stays, so that it takes its own run's match there and no other row does.
func orderIncoming(incoming []incomingRun) []incomingRun {
	lastSeen := map[string]int{}
	kept := incoming[:0]
	for _, next := range incoming {
		if id := next.run.ID; id != "" {
			at, seen := lastSeen[id]
			if seen && (kept[at].file == next.file || kept[at].timing != next.timing) {
				first := kept[at].run
				filled := labelsOf(first).filledFrom(labelsOf(next.run))
				kept[at].run = filled.putOn(*first)
				continue
			}
			lastSeen[id] = len(kept)
		}
		kept = append(kept, next)
	}
	slices.SortFunc(kept, func(a, b incomingRun) int {
		return cmp.Or(latestFirst(a.timing, b.timing), cmp.Compare(a.file, b.file), cmp.Compare(b.index, a.index))
	})
	return kept
}

// merge is a sort-merge join of a lane's stored and incoming runs on their timing.
func merge(stored []knownRun, incoming []incomingRun, keep int) laneChanges {
	incoming = settleStoredIDs(stored, incoming)
	slices.SortFunc(stored, func(a, b knownRun) int {
		return cmp.Or(latestFirst(a.timing, b.timing), cmp.Compare(b.id, a.id), cmp.Compare(b.row, a.row))
	})
	changes := laneChanges{retention: retention{keep: keep}}
	var group []knownRun
	for len(stored)+len(incoming) > 0 {
		next := nextTiming(stored, incoming)
		group = group[:0]
		for len(stored) > 0 && stored[0].timing == next {
			group = append(group, stored[0])
			stored = stored[1:]
		}
		for len(incoming) > 0 && incoming[0].timing == next {
			rows := leadingRows(incoming)
			group = absorb(group, rows)
			incoming = incoming[len(rows):]
		}
		changes.decide(group)
	}
	return changes
}

func nextTiming(stored []knownRun, incoming []incomingRun) timing {
	if len(incoming) == 0 || len(stored) > 0 && latestFirst(stored[0].timing, incoming[0].timing) < 0 {
		return stored[0].timing
	}
	return incoming[0].timing
}

// leadingRows gives the first rows that share a timing and a file.
func leadingRows(incoming []incomingRun) []incomingRun {
	size := 1
	for size < len(incoming) && incoming[size].timing == incoming[0].timing && incoming[size].file == incoming[0].file {
		size++
	}
	return incoming[:size]
}

// settleStoredIDs takes out the incoming runs whose ID is stored with other times. The stored times stand.
func settleStoredIDs(stored []knownRun, incoming []incomingRun) []incomingRun {
	withID := map[string]*knownRun{}
	for i := range stored {
		if id := stored[i].id; id != "" {
			withID[id] = &stored[i]
		}
	}
	kept := incoming[:0]
	for _, next := range incoming {
		known := withID[next.run.ID]
		if known == nil || known.timing == next.timing {
			kept = append(kept, next)
		} else {
			known.learnFrom(next.run)
		}
	}
	return kept
}

// decide says what becomes of runs that share a timing.
func (c *laneChanges) decide(group []knownRun) {
	// Runs with an ID or an item are kept first. If one were dropped, importing it again would put its name on another.
	slices.SortStableFunc(group, func(a, b knownRun) int {
		return cmp.Or(presentFirst(a.id, b.id), presentFirst(a.item, b.item))
	})
	for _, run := range group {
		stays := c.retention.keeps(run.batch)
		isNew := run.imported != nil
		switch {
		case isNew && stays:
			c.add = append(c.add, run.toAdd())
		case isNew:
			c.trimmed++
		case !stays:
			c.remove = append(c.remove, run.row)
		case run.changed:
			c.update = append(c.update, run)
		}
	}
}

func presentFirst(a, b string) int {
	switch {
	case a != "" && b == "":
		return -1
	case a == "" && b != "":
		return 1
	}
	return 0
}
