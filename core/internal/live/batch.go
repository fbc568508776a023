package live

import (
	"cmp"
	"slices"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

const (
	// wholeBatches ends the name of the lane for a batch's own length, which is no sample of an item's.
	wholeBatches = "/whole"
	// totalTag lets that lane tell a batch of 20 from one of 200.
	totalTag = "items"
)

// declared is what the tracker keeps of a run that was started with a total, and so stands for a batch.
// Its items are counted in the run's todo counts.
type declared struct {
	ID string `json:"id"`
	// Lane is the items'.
	Lane   string `json:"lane"`
	Failed int    `json:"failed,omitempty"`
	// ReportedMs is the working time at which the latest item ended.
	ReportedMs float64 `json:"reportedMs,omitempty"`
}

func (r *Run) isBatch() bool { return r.private().Declared.ID != "" }

// joinBatch makes a new run a batch if it has a total, or an item of the batch that started it.
func (s *step) joinBatch(run *Run, event Event) {
	kept := run.private()
	parent := s.find(run.ParentID)
	switch {
	case event.Total > 0 && run.Depth == 0:
		if event.Lane == "" {
			run.Lane = request.LaneName(run.Tracking.projectLanes() + "batch")
		}
		kept.Declared = declared{ID: cmp.Or(request.Name(event.Batch), run.RunID), Lane: run.Lane}
		kept.Names.Batch = ""
		run.Lane = request.LaneName(run.Lane + wholeBatches)
		run.Tracking.TodoDone = event.Done
		run.Tracking.TodoTotal = event.Total
		if event.Done > 0 {
			run.noteCount(event.At)
		}
		run.addTags(map[string]any{totalTag: event.Total})
	case parent != nil && parent.isBatch() && event.Item != "":
		batch := parent.private().Declared
		kept.Names.Batch = batch.ID
		run.Lane = batch.Lane
		run.Tracking.Kin = ""
	}
}

// reportItem records an item that has ended. Without a length, it began when the one before it ended.
func (s *step) reportItem(batch *Run, event Event) error {
	if !batch.isBatch() {
		return request.Errorf(request.InvalidArgument, "run %.60q is no batch, so it has no items; start it with a total", batch.RunID)
	}
	kept := batch.private().Declared
	took := request.Or(event.TookMs, max(batch.worked(event.At)-kept.ReportedMs, 0))
	run := &hostabi.Run{
		Lane: kept.Lane, StartedAt: hostabi.Instant((event.At - took) / second), DurationSeconds: took / second,
		Success: event.Outcome != "failed", Source: "live", Item: event.Item, Tags: event.Tags, Batch: kept.ID,
		ID: digest(s.SessionID, batch.StartedAt, batch.Tracking.TodoDone, event.Item, event.At),
	}
	if event.Outcome != "stopped" {
		s.records = append(s.records, Effect{Type: "record", Run: run})
	}
	batch.countItem(event)
	return nil
}

// finishItem counts a run that has finished in its batch, if it is an item of one.
func (s *step) finishItem(run *Run, event Event) {
	if parent := s.find(run.ParentID); parent != nil && run.isItemOf(parent) {
		parent.countItem(event)
	}
}

func (r *Run) isItemOf(batch *Run) bool {
	return batch.isBatch() && r.ParentID == batch.RunID && r.private().Names.Batch == batch.private().Declared.ID
}

func (r *Run) countItem(event Event) {
	kept, t := &r.private().Declared, &r.Tracking
	kept.ReportedMs = max(kept.ReportedMs, r.worked(event.At))
	if event.Outcome == "stopped" {
		return
	}
	if event.Outcome == "failed" {
		kept.Failed++
	}
	t.TodoDone++
	t.TodoTotal = max(t.TodoTotal, t.TodoDone)
	t.TodoChanged = true
	r.noteCount(event.At)
}

// showBatch gives a batch's view the counts that its own session knows.
func (s *State) showBatch(run *Run, view *View) {
	if !run.isBatch() {
		return
	}
	kept, t := run.private().Declared, run.Tracking
	view.Lane = kept.Lane
	view.Batch = &BatchView{ID: kept.ID, Done: t.TodoDone, Failed: min(kept.Failed, t.TodoDone), Total: t.TodoTotal}
	view.Batch.Share = float64(t.TodoDone) / float64(max(t.TodoTotal, 1))
	view.Batch.setRunning(s.itemsOf(run))
}

func (s *State) itemsOf(batch *Run) []*Run {
	return slices.DeleteFunc(slices.Clone(s.Runs), func(run *Run) bool { return !run.isItemOf(batch) })
}

// setRunning takes the items in the order in which they started.
func (b *BatchView) setRunning(items []*Run) {
	b.Running = len(items)
	b.Items = nil
	for _, run := range items {
		b.name(run.private().Names.Item)
	}
}

func (b *BatchView) name(item string) {
	const mostNamed = 5
	if item != "" && len(b.Items) < mostNamed {
		b.Items = append(b.Items, cut(item, maxLabel))
	}
}
