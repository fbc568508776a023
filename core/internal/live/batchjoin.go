package live

import (
	"cmp"
	"slices"

	"github.com/eta/eta/core/internal/request"
)

// Batch is a batch under way, put together from the sessions that have a part in it.
type Batch struct {
	ID    string `json:"id"`
	Lane  string `json:"lane"`
	Label string `json:"label,omitempty"`
	// SeenAt is when the host last heard of one of its items.
	SeenAt float64 `json:"-"`
	// Total is how many items the script said there are, or 0.
	Total int `json:"-"`

	// declaredIn is the session that was started with the batch's total, if one is going.
	declaredIn *State
	running    []*Run
	ended      bool
}

// Batch gives the session's part in a batch: it stands for the whole of one, or is one item.
func (s *State) Batch() (part Batch, isPart bool) {
	if s == nil || len(s.Runs) == 0 {
		return Batch{}, false
	}
	run := s.Runs[0]
	if kept := run.private().Declared; run.isBatch() {
		part = Batch{ID: kept.ID, Lane: kept.Lane, Label: run.Label, Total: run.Tracking.TodoTotal}
		part.declaredIn, part.running = s, s.itemsOf(run)
		return part, true
	}
	id := request.Name(run.private().Names.Batch)
	return Batch{ID: id, Lane: run.Lane, Label: run.Label, running: []*Run{run}}, id != "" && run.Depth == 0
}

// Declared reports whether a run that stands for the batch is going.
func (b Batch) Declared() bool { return b.declaredIn != nil }

// Going reports whether anything of the batch is running now. It is false in a gap between two items.
func (b Batch) Going() bool { return b.Declared() || len(b.running) > 0 }

func (b Batch) heardSince(at float64) bool { return len(b.running) > 0 || b.SeenAt >= at }

// Ended gives the batch once it has lost its row, when nothing more is to come.
func (b Batch) Ended() Batch {
	b.running, b.ended = nil, true
	return b
}

// JoinBatches adds up the parts that share a lane and an id. A declared batch with no items in its own
// lane takes those that have its id in another, since a script need not know the lane of `eta run`.
func JoinBatches(parts []Batch) []Batch {
	var batches []Batch
	hasItems := map[[2]string]bool{}
	for _, part := range parts {
		if !part.Declared() || len(part.running) > 0 || part.declaredIn.Runs[0].Tracking.TodoDone > 0 {
			hasItems[[2]string{part.Lane, part.ID}] = true
		}
	}
	for _, part := range parts {
		if part.Declared() {
			batches = append(batches, part)
		}
	}
	for _, part := range parts {
		if part.Declared() {
			continue
		}
		at := slices.IndexFunc(batches, func(b Batch) bool { return b.ID == part.ID && b.Lane == part.Lane })
		if at < 0 {
			at = slices.IndexFunc(batches, func(b Batch) bool {
				return b.ID == part.ID && !hasItems[[2]string{b.Lane, b.ID}] && part.heardSince(b.declaredIn.Runs[0].StartedAt)
			})
		}
		if at < 0 {
			at = len(batches)
			batches = append(batches, Batch{ID: part.ID, Label: part.Label})
		}
		whole := &batches[at]
		whole.Lane = part.Lane
		whole.Label = cmp.Or(whole.Label, part.Label)
		whole.SeenAt = max(whole.SeenAt, part.SeenAt)
		whole.running = append(whole.running, part.running...)
	}
	for _, batch := range batches {
		slices.SortStableFunc(batch.running, func(a, b *Run) int { return cmp.Compare(a.StartedAt, b.StartedAt) })
	}
	return batches
}
