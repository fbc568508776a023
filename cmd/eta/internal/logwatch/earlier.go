package logwatch

import (
	"slices"
	"strings"
	"unicode"

	"github.com/eta/eta/hostabi"
)

// pastBatch is an earlier batch, in as many lanes as its import gave it.
type pastBatch struct {
	runs  hostabi.Runs
	names map[string]bool
	// given is true of a batch that the user named as the same work.
	given bool
}

// past is the history that a log's earlier batches are chosen from.
type past struct {
	batches []*pastBatch
	loose   hostabi.Runs
}

// add groups runs into batches. An id is unique only within a lane, unless it is a log's digest.
func (p *past) add(runs hostabi.Runs, given bool) {
	type key struct{ lane, batch string }
	found := map[key]*pastBatch{}
	for _, run := range runs {
		if run.Batch == "" {
			p.loose = append(p.loose, run)
			continue
		}
		id := key{run.Lane, run.Batch}
		if given || namesLog(run.Batch) {
			id.lane = ""
		}
		batch := found[id]
		if batch == nil {
			batch = &pastBatch{names: map[string]bool{}, given: given}
			found[id] = batch
			p.batches = append(p.batches, batch)
		}
		run.ID = "" // it was unique only in its own lane
		batch.runs = append(batch.runs, run)
		batch.names[run.Item] = true
	}
}

func namesLog(batch string) bool {
	kind, _, _ := strings.Cut(batch, "-")
	return kind == "joblog" || kind == "trace" || kind == "gotest" || kind == "log"
}

// sameWork gives the batches that had half of these names, or with none such those of a like lane.
// A lane that the user chose is taken at its word.
func (p *past) sameWork(current, lane string, chosen bool, names map[string]bool) []*pastBatch {
	var byNames, byLane []*pastBatch
	for _, batch := range p.batches {
		first := batch.runs[0]
		switch {
		case first.Batch == current:
		case batch.given || chosen && first.Lane == lane:
			byNames = append(byNames, batch)
		case chosen:
		case batch.hasHalfOf(names):
			byNames = append(byNames, batch)
		case lane != goTestLane && alike(first.Lane, lane):
			byLane = append(byLane, batch)
		}
	}
	if len(byNames) > 0 {
		return byNames
	}
	return byLane
}

func (b *pastBatch) hasHalfOf(names map[string]bool) bool {
	fewer, more := names, b.names
	if len(more) < len(fewer) {
		fewer, more = more, fewer
	}
	shared := 0
	for name := range fewer {
		if more[name] {
			shared++
		}
	}
	return shared > 0 && 2*shared >= len(names)
}

// alike is true of names that differ only in numbers and punctuation, as eval-1 and eval-2027-01-05 do.
func alike(a, b string) bool { return a == b || letters(a) == letters(b) }

func letters(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) }), "")
}

// runsFor puts the batches into the log's lane, less the items that will not run this time.
// Runs of no batch stay in their own lanes, where they still tell of their items.
func (p *past) runsFor(lane string, batches []*pastBatch, without map[string]bool) hostabi.Runs {
	var runs hostabi.Runs
	for _, batch := range batches {
		for _, run := range batch.runs {
			run.Lane = lane
			if !without[run.Item] {
				runs = append(runs, run)
			}
		}
	}
	return append(runs, p.loose...)
}

// dropBatchesOf makes way for a newer copy of these runs' batches.
func (p *past) dropBatchesOf(runs hostabi.Runs) {
	ids := map[string]bool{}
	for _, run := range runs {
		ids[run.Batch] = true
	}
	p.batches = slices.DeleteFunc(slices.Clone(p.batches), func(batch *pastBatch) bool { return ids[batch.runs[0].Batch] })
}
