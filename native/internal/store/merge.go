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
	run  *hostabi.Run
	file int32
	// echo marks a run already met under its ID. It adds nothing, but counts among its file's equal rows.
	echo bool
}

// resident is a row of the store.
type resident struct {
	likeness
	row int64
	id  string
}

// naming gives a stored run the ID with which it arrived again.
type naming struct {
	row int64
	id  string
}

// plan is what an import does to one lane.
type plan struct {
	add     []*hostabi.Run // latest first
	name    []naming
	remove  []int64
	trimmed int
	room    int
}

// orderArrivals settles IDs that repeat among the files and sorts what is left.
func orderArrivals(arrivals []arrival) []arrival {
	lastSeen := map[string]int{}
	kept := arrivals[:0]
	for _, next := range arrivals {
		if id := next.run.ID; id != "" {
			if at, seen := lastSeen[id]; seen {
				if kept[at].file == next.file || kept[at].likeness != next.likeness {
					continue
				}
				next.echo = true
			}
			lastSeen[id] = len(kept)
		}
		kept = append(kept, next)
	}
	slices.SortFunc(kept, func(a, b arrival) int {
		return cmp.Or(latestFirst(a.likeness, b.likeness), cmp.Compare(a.file, b.file))
	})
	return kept
}

// merge plans one lane from its ordered arrivals, taking equal runs a group at a time.
func merge(residents []resident, arrivals []arrival, keep int) plan {
	arrivals = settleStoredIDs(residents, arrivals)
	// Among equals a run with an ID stays; were it dropped, its next arrival would rename another.
	slices.SortFunc(residents, func(a, b resident) int {
		return cmp.Or(latestFirst(a.likeness, b.likeness), cmp.Compare(b.id, a.id), cmp.Compare(b.row, a.row))
	})
	p := plan{room: keep}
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
		p.mergeEqual(residents[:r], arrivals[:a])
		residents, arrivals = residents[r:], arrivals[a:]
	}
	return p
}

func settleStoredIDs(residents []resident, arrivals []arrival) []arrival {
	stored := map[string]likeness{}
	for _, r := range residents {
		if r.id != "" {
			stored[r.id] = r.likeness
		}
	}
	kept := arrivals[:0]
	for _, next := range arrivals {
		like, known := stored[next.run.ID]
		if !known || like == next.likeness {
			next.echo = next.echo || known
			kept = append(kept, next)
		}
	}
	return kept
}

// mergeEqual handles rows that are all alike. Runs with a new ID come first: each is either a stored
// run that had no ID, or a new one. Then runs with no ID make up the count of the fullest file.
func (p *plan) mergeEqual(residents []resident, arrivals []arrival) {
	var unnamed []int64
	for _, r := range residents {
		if r.id == "" {
			unnamed = append(unnamed, r.row)
		}
		if !p.takePlace() {
			p.remove = append(p.remove, r.row)
		}
	}
	count := len(residents)
	for _, next := range arrivals {
		switch {
		case next.echo || next.run.ID == "":
		case len(unnamed) > 0:
			p.name = append(p.name, naming{unnamed[0], next.run.ID})
			unnamed = unnamed[1:]
		default:
			p.admit(next.run)
			count++
		}
	}
	wanted := mostInOneFile(arrivals)
	for i := len(arrivals) - 1; i >= 0 && count < wanted; i-- {
		if arrivals[i].run.ID == "" {
			p.admit(arrivals[i].run)
			count++
		}
	}
}

func (p *plan) admit(run *hostabi.Run) {
	if p.takePlace() {
		p.add = append(p.add, run)
	} else {
		p.trimmed++
	}
}

func (p *plan) takePlace() bool {
	p.room--
	return p.room >= 0
}

func mostInOneFile(arrivals []arrival) int {
	most, first := 0, 0
	for i, next := range arrivals {
		if next.file != arrivals[first].file {
			first = i
		}
		most = max(most, i-first+1)
	}
	return most
}
