package native_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native"
)

func (f *liveFolder) rowsAt(seconds int) []core.SessionRow {
	return f.list(f.at(seconds, ""), native.SessionFilter{Batches: true})
}

func (f *liveFolder) batchAt(seconds int) core.RunEstimateView {
	f.Helper()
	rows := f.rowsAt(seconds)
	if len(rows) != 1 || len(rows[0].RunEstimates) != 1 || rows[0].RunEstimates[0].Batch == nil {
		f.Fatalf("at %d s, want one batch and got %+v", seconds, rows)
	}
	return rows[0].RunEstimates[0]
}

func (f *liveFolder) startItem(seconds int, lane, batch string, item int) {
	start := core.LiveEvent{Type: "start", SessionID: fmt.Sprint(lane, batch, item), Lane: lane, Batch: batch, Item: fmt.Sprint("t", item)}
	f.send(f.at(seconds, ""), start)
}

// playItem runs an item for a minute.
func (f *liveFolder) playItem(seconds int, batch string, item int, outcome string) {
	f.startItem(seconds, "eval", batch, item)
	f.send(f.at(seconds+60, ""), core.LiveEvent{Type: "finish", SessionID: fmt.Sprint("eval", batch, item), Outcome: outcome})
}

func TestRunsOfABatchAreOneRowThatOutlastsAGap(t *testing.T) {
	f := newLiveFolder(t)
	for item := range 6 {
		f.playItem(item*61, "first", item, "ok")
	}
	f.startItem(366, "eval", "first", 6)
	if view := f.batchAt(370); view.Batch.Done != 6 || view.Batch.Total != 0 || view.Estimated() {
		t.Errorf("nothing shows a first batch's size, yet: %+v, %+v", view, view.Batch)
	}
	f.send(f.at(426, ""), core.LiveEvent{Type: "finish", SessionID: "evalfirst6"})

	f.playItem(5000, "second", 0, "ok")
	f.playItem(5061, "second", 1, "failed")
	if gap := f.batchAt(5125); gap.Batch.Done != 2 || gap.Batch.Running != 0 || gap.RunID != "batch:second" {
		t.Errorf("between two items: %+v", gap.Batch)
	}
	if rows := f.rowsAt(5160); len(rows) > 0 {
		t.Errorf("a silent batch stays: %+v", rows)
	}
	f.startItem(5122, "eval", "second", 2)
	view := f.batchAt(5152)
	want := core.BatchView{ID: "second", Done: 2, Failed: 1, Total: 7, Share: view.Batch.Share, Running: 1, Items: []string{"t2"}}
	if !reflect.DeepEqual(*view.Batch, want) || view.Batch.Share < 0.25 || view.Batch.Share > 0.45 {
		t.Errorf("got %+v", view.Batch)
	}
	if view.StartedAt != (1_800_000_000+5000)*1000 || view.TotalMs < 380_000 || view.TotalMs > 480_000 {
		t.Errorf("seven minutes of work show as %+v", view)
	}
	if rows := f.list(f.at(5152, ""), native.SessionFilter{}); len(rows) != 1 || rows[0].SessionID != "evalsecond2" {
		t.Errorf("unless asked to, a list must not join batches: %+v", rows)
	}
}

func TestBatchesOfTwoLanesStayApart(t *testing.T) {
	f := newLiveFolder(t)
	f.startItem(0, "a", "1", 0)
	f.startItem(1, "b", "1", 0)
	if rows := f.rowsAt(2); len(rows) != 2 || rows[0].SessionID != "batch:1@a" || rows[1].SessionID != "batch:1@b" {
		t.Errorf("got %+v", rows)
	}
}

func TestADeclaredBatchTakesItemsEveryWay(t *testing.T) {
	f := newLiveFolder(t)
	send := func(seconds int, event core.LiveEvent) {
		event.SessionID = "s"
		f.send(f.at(seconds, ""), event)
	}
	send(0, core.LiveEvent{Type: "start", Lane: "eval", Total: 10})
	send(60, core.LiveEvent{Type: "item", Item: "a"})
	send(120, core.LiveEvent{Type: "item", Item: "b", Outcome: "failed", TookMs: new(55_000.0)})
	send(120, core.LiveEvent{Type: "start", RunID: "c", ParentID: "s", Item: "c"})
	send(180, core.LiveEvent{Type: "finish", RunID: "c"})
	f.playItem(180, "s", 4, "ok")
	send(240, core.LiveEvent{Type: "start", RunID: "e", ParentID: "s", Item: "e"})
	view := f.batchAt(250)
	if b := view.Batch; view.RunID != "s" || b.Done != 4 || b.Failed != 1 || b.Total != 10 || !slices.Equal(b.Items, []string{"e"}) {
		t.Errorf("got %+v", b)
	}
	if view.TotalMs < 500_000 || view.TotalMs > 720_000 {
		t.Errorf("ten minutes of work show as %v ms", view.TotalMs)
	}
	send(300, core.LiveEvent{Type: "finish"})
	if rows := f.rowsAt(300); len(rows) > 0 {
		t.Errorf("a finished batch stays: %+v", rows)
	}

	history, err := f.at(300, "").Runs(hostabi.RunsQuery{})
	f.check(err)
	var stored []string
	for _, run := range history.Runs {
		stored = append(stored, fmt.Sprint(run.Lane, "|", run.Batch, "|", run.Item, "|", run.DurationSeconds))
	}
	if want := []string{"eval|s|a|60", "eval|s|b|55", "eval|s|c|60", "eval|s|t4|60", "eval/whole|||300"}; !slices.Equal(stored, want) {
		t.Errorf("stored %q", stored)
	}
}

func TestADeclaredBatchFindsItsItemsInAnotherLane(t *testing.T) {
	f := newLiveFolder(t)
	f.send(f.at(0, ""), core.LiveEvent{Type: "start", SessionID: "s", Batch: "b", Total: 5})
	f.playItem(1, "b", 0, "ok")
	if view := f.batchAt(200); view.Lane != "eval" || view.Batch.Done != 1 || view.Batch.Total != 5 {
		t.Errorf("got %+v, %+v", view, view.Batch)
	}
}

func TestACountAloneCountsABatchDown(t *testing.T) {
	f := newLiveFolder(t)
	f.send(f.at(0, ""), core.LiveEvent{Type: "start", SessionID: "s", Lane: "copy", Total: 200})
	f.send(f.at(100, ""), core.LiveEvent{Type: "todo", SessionID: "s", Done: 50, Total: 200})
	if view := f.batchAt(100); view.Batch.Done != 50 || view.Batch.Share != 0.25 || view.TotalMs < 300_000 || view.TotalMs > 500_000 {
		t.Errorf("got %+v, %+v", view, view.Batch)
	}
	host := f.at(100, "")
	batches, err := host.Batches()
	f.check(err)
	answer, err := core.EstimateLiveBatch(host, batches[0], "")
	f.check(err)
	if answer.Progress.Done != 50 || *answer.LikelySeconds < 200 || *answer.LikelySeconds > 400 {
		t.Errorf("got %q, %+v", answer.Answer, answer.Progress)
	}
}

func TestCountsFollowEachItemAndTheForecastWaits(t *testing.T) {
	f := newLiveFolder(t)
	f.send(f.at(0, ""), core.LiveEvent{Type: "start", SessionID: "s", Lane: "eval", Total: 10})
	var row core.BatchRow
	report := func(seconds int) core.RunEstimateView {
		host := f.at(seconds, "")
		f.send(host, core.LiveEvent{Type: "item", SessionID: "s", Item: fmt.Sprint(seconds), TookMs: new(30_000.0)})
		batches, err := host.Batches()
		f.check(err)
		row, err = core.NextBatchRow(host, batches[0], row)
		f.check(err)
		return row.View
	}
	first, soon, later := report(30), report(31), report(33)
	if !first.Estimated() || soon.At != first.At || soon.Batch.Done != 2 || soon.Seq <= first.Seq || later.At <= first.At {
		t.Errorf("got %+v, then %+v, then %+v", first, soon, later)
	}
}

func TestAFollowedBatchHasARowUntilItIsHidden(t *testing.T) {
	f := newLiveFolder(t)
	host := f.at(0, "")
	answer := core.Answer{
		AsOf: "2027-01-15T08:00:00Z", LikelySeconds: new(60.0), WorstSeconds: new(90.0),
		Progress: &core.BatchProgress{Done: 3, Total: 9, ElapsedSeconds: 30},
	}
	f.check(host.ShowBatch("jobs.log", answer))
	f.check(host.ShowBatch("jobs.log", answer))
	if view := f.batchAt(0); view.Label != "jobs.log" || view.TotalMs != 90_000 || view.Batch.Done != 3 || view.Seq != 1 {
		t.Errorf("got %+v", view)
	}
	host.HideBatch()
	if rows := f.rowsAt(0); len(rows) > 0 {
		t.Errorf("got %+v", rows)
	}
}

func BenchmarkListABatchOf500Running(b *testing.B) {
	b.Setenv("ETA_HOME", b.TempDir())
	host, err := native.Open(native.Options{})
	for item := 0; item < 500 && err == nil; item++ {
		_, err = host.Live(core.LiveEvent{Type: "start", SessionID: fmt.Sprint(item), Lane: "eval", Batch: "b", Item: fmt.Sprint(item)})
	}
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if rows, err := host.Sessions(native.SessionFilter{Batches: true}); err != nil || len(rows) != 1 {
			b.Fatal(len(rows), err)
		}
	}
}
