package store

import (
	"cmp"
	"math"
	"slices"

	"github.com/eta/eta/hostabi"
)

// likeness is what two records of one run share. Times are whole microseconds, which survive a trip
// through text.
type likeness struct {
	start, length float64
	outcome       int8
}

func likenessOf(start, length float64, success bool) likeness {
	like := likeness{start: math.Round(start * 1e6), length: math.Round(length * 1e6)}
	if success {
		like.outcome = 1
	}
	return like
}

// latestFirst is the order in which a lane's places are given out.
func latestFirst(a, b likeness) int {
	if a.start != b.start {
		return cmp.Compare(b.start, a.start)
	}
	return cmp.Or(cmp.Compare(b.length, a.length), cmp.Compare(b.outcome, a.outcome))
}

// arrival is a row of an imported file.
type arrival struct {
	likeness
	run   *hostabi.Run
	file  int32
	place int32 // in its file
}

// record is a run that the import knows of: a row of the store, or one that it will add.
type record struct {
	likeness
	labels
	guess   float64
	row     int64
	arrived *hostabi.Run // nil for a row of the store
	learned bool
}

func (r *record) learnFrom(run *hostabi.Run) {
	filled := r.filledFrom(labelsOf(run))
	r.learned = r.learned || filled != r.labels
	r.labels = filled
	if r.guess == 0 && run.GuessSeconds != 0 {
		r.guess = run.GuessSeconds
		r.learned = true
	}
}

func (r *record) toAdd() *hostabi.Run {
	if !r.learned {
		return r.arrived
	}
	run := r.putOn(*r.arrived)
	run.GuessSeconds = r.guess
	return run
}

// plan is what an import does to one lane.
type plan struct {
	add       []*hostabi.Run // latest first
	update    []record
	remove    []int64
	trimmed   int
	retention retention
}

// orderArrivals settles IDs that repeat among the files and sorts what is left.
func orderArrivals(arrivals []arrival) []arrival {
	lastSeen := map[string]int{}
	kept := arrivals[:0]
	for _, next := range arrivals {
		if id := next.run.ID; id != "" {
			at, seen := lastSeen[id]
			if seen && (kept[at].file == next.file || kept[at].likeness != next.likeness) {
				first := kept[at].run
				kept[at].run = labelsOf(first).filledFrom(labelsOf(next.run)).putOn(*first)
				continue
			}
			lastSeen[id] = len(kept)
		}
		kept = append(kept, next)
	}
	slices.SortFunc(kept, func(a, b arrival) int {
		return cmp.Or(latestFirst(a.likeness, b.likeness), cmp.Compare(a.file, b.file), cmp.Compare(b.place, a.place))
	})
	return kept
}

// merge plans one lane from its ordered arrivals, taking equal runs a group at a time.
func merge(residents []record, arrivals []arrival, keep int) plan {
	arrivals = settleStoredIDs(residents, arrivals)
	slices.SortFunc(residents, func(a, b record) int {
		return cmp.Or(latestFirst(a.likeness, b.likeness), cmp.Compare(b.id, a.id), cmp.Compare(b.row, a.row))
	})
	p := plan{retention: retention{keep: keep}}
	var alike []record
	for len(residents)+len(arrivals) > 0 {
		var like likeness
		if len(arrivals) == 0 || len(residents) > 0 && latestFirst(residents[0].likeness, arrivals[0].likeness) < 0 {
			like = residents[0].likeness
		} else {
			like = arrivals[0].likeness
		}
		var r, a int
		for r < len(residents) && residents[r].likeness == like {
			r++
		}
		for a < len(arrivals) && arrivals[a].likeness == like {
			a++
		}
		alike = append(alike[:0], residents[:r]...)
		alike = absorbFiles(alike, arrivals[:a])
		p.place(alike)
		residents, arrivals = residents[r:], arrivals[a:]
	}
	return p
}

// settleStoredIDs takes out the arrivals whose ID is stored with other times. The stored times stand.
func settleStoredIDs(residents []record, arrivals []arrival) []arrival {
	stored := map[string]*record{}
	for i := range residents {
		if id := residents[i].id; id != "" {
			stored[id] = &residents[i]
		}
	}
	kept := arrivals[:0]
	for _, next := range arrivals {
		resident := stored[next.run.ID]
		if resident == nil || resident.likeness == next.likeness {
			kept = append(kept, next)
		} else {
			resident.learnFrom(next.run)
		}
	}
	return kept
}

func absorbFiles(known []record, arrivals []arrival) []record {
	for len(arrivals) > 0 {
		size := 1
		for size < len(arrivals) && arrivals[size].file == arrivals[0].file {
			size++
		}
		known = absorb(known, arrivals[:size])
		arrivals = arrivals[size:]
	}
	return known
}

// place decides what becomes of runs that are all alike.
func (p *plan) place(alike []record) {
	// Runs with an ID or an item stay first; were one dropped, its next arrival would rename another.
	slices.SortStableFunc(alike, func(a, b record) int {
		return cmp.Or(presentFirst(a.id, b.id), presentFirst(a.item, b.item))
	})
	for _, run := range alike {
		stays := p.retention.keeps(run.batch)
		isNew := run.arrived != nil
		switch {
		case isNew && stays:
			p.add = append(p.add, run.toAdd())
		case isNew:
			p.trimmed++
		case !stays:
			p.remove = append(p.remove, run.row)
		case run.learned:
			p.update = append(p.update, run)
		}
	}
}

func presentFirst(a, b string) int { return cmp.Compare(min(len(b), 1), min(len(a), 1)) }
