package live

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/forecast"
	"github.com/eta/eta/core/internal/lanename"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/core/internal/wording"
	"github.com/eta/eta/hostabi"
)

// All of these are chosen.
const (
	// A batch is forecast at most this often, and while nothing happens only every refreshEvery.
	forecastEvery, refreshEvery = 2 * second, 5 * second
	// With nothing running, a row stays for the next item: briefly if none is expected, and longest if one is.
	gapWhenDone, gapWhenUnknown, gapWhenExpected = 3 * second, 10 * second, 30 * second
)

// BatchRow is a batch's view and what it was made from. A host keeps it as it is until the next look.
type BatchRow struct {
	View       View    `json:"view"`
	Evidence   string  `json:"evidence,omitempty"`
	CountedAt  float64 `json:"countedAt,omitempty"`
	ForecastAt float64 `json:"forecastAt,omitempty"`
}

// tally is a batch and what the store holds of it.
type tally struct {
	Batch
	done, failed int
	startedAt    float64
	// own is the view of the run that stands for the batch, if there is one.
	own View
}

// count leaves out of the running items those that were stored after their sessions were read.
func (b Batch) count(source evidence.Source) (tally, error) {
	t := tally{Batch: b, startedAt: float64(source.Now.UnixMilli())}
	recorded, err := source.BatchLane(b.Lane, b.ID)
	type start struct {
		item string
		at   float64
	}
	stored := map[start]bool{}
	for _, run := range recorded.Runs {
		if run.Batch != b.ID {
			continue
		}
		at := math.Round(float64(run.StartedAt) * second)
		stored[start{run.Item, at}] = true
		t.startedAt = min(t.startedAt, at)
		t.done++
		if !run.Success {
			t.failed++
		}
	}
	t.running = slices.DeleteFunc(slices.Clone(b.running), func(run *Run) bool {
		return stored[start{run.private().Names.Item, math.Round(run.StartedAt)}]
	})
	if len(t.running) > 0 {
		t.startedAt = min(t.startedAt, t.running[0].StartedAt)
	}
	if b.Declared() {
		t.own = b.declaredIn.Views()[0]
		t.startedAt = t.own.StartedAt
	}
	return t, err
}

// onlyCounted reports whether the script has counted items that it did not name, of which the store knows nothing.
func (t tally) onlyCounted() bool {
	return t.Declared() && t.own.Batch.Done > t.done && (t.done == 0 || t.own.Batch.Done > t.done+len(t.running))
}

// EstimateBatch forecasts the rest of the batch. Its deadline may be empty.
func EstimateBatch(source evidence.Source, b Batch, deadline string) (wording.Answer, error) {
	t, err := b.count(source)
	if err != nil {
		return wording.Answer{}, err
	}
	return t.estimate(source, deadline)
}

func (t tally) estimate(source evidence.Source, deadline string) (wording.Answer, error) {
	now := float64(source.Now.UnixMilli())
	args := request.EstimateArgs{
		Lane: t.Lane, Batch: t.ID, Items: []request.Item{}, RetryFailures: new(false), Deadline: deadline, Progress: true,
	}
	for _, run := range t.running {
		named := run.private().Names
		args.Items = append(args.Items, request.Item{Item: named.Item, Tags: named.Tags, RunningMinutes: new(run.worked(now) / minute)})
	}
	if t.Total > 0 {
		args.RemainingItems = new(max(t.Total-t.done, len(t.running)))
	}
	if t.onlyCounted() {
		args = t.restAsOneRun(now)
		args.Deadline = deadline
	}
	if t.ended {
		args.Items, args.RemainingItems = nil, new(0)
	}
	answer, hasPrecedent, err := ask(source, args)
	if progress := answer.Progress; progress != nil && args.RemainingItems == nil && !hasPrecedent {
		// The running items are seldom all that is left, so their end is not the batch's.
		progress.Total, progress.Share = 0, 0
		args.Items = nil
		answer, _, err = ask(source, args)
		answer.Progress = progress
	}
	if counts := t.own.Batch; t.onlyCounted() {
		if answer.RestsOn != nil {
			answer.RestsOn = new("the counts that the script has reported.")
		}
		answer.Progress = &wording.BatchProgress{
			Done: counts.Done, Failed: counts.Failed, Total: counts.Total, Share: counts.Share,
			ElapsedSeconds: (now - t.startedAt) / second,
		}
		if t.ended && !t.passed(source) { // the rest of its total is not to come
			answer.Progress.Total = counts.Done
		}
	}
	return answer, err
}

// passed reports whether the run that stood for the batch was stored as a success.
func (t tally) passed(source evidence.Source) bool {
	whole := t.declaredIn.Runs[0]
	recorded, _ := source.Newest(lanename.Of(whole.Lane)) // the forecast has reported a store that cannot be read
	return slices.ContainsFunc(recorded.Runs, func(run hostabi.Run) bool {
		return run.Success && math.Abs(float64(float64(run.StartedAt)*second)-whole.StartedAt) < second
	})
}

func ask(source evidence.Source, args request.EstimateArgs) (answer wording.Answer, hasPrecedent bool, err error) {
	if err := request.Check(&args); err != nil {
		return answer, false, err
	}
	work, err := source.Gather(args)
	if err != nil {
		return answer, false, err
	}
	return wording.Estimate(work, forecast.Make(work)), work.Batch != nil && work.Batch.Earlier > 0, nil
}

// restAsOneRun asks about the time that the tracker has made of the counts.
func (t tally) restAsOneRun(now float64) request.EstimateArgs {
	args := request.EstimateArgs{Lane: t.declaredIn.Runs[0].Lane, RemainingItems: new(min(t.own.Batch.Total-t.own.Batch.Done, 1))}
	args.RetryFailures = new(false)
	read, counts := Read(t.own, now), t.own.Batch
	if !t.own.Estimated() { // the tracker lets its first counts settle
		read.LeftMs = read.WorkedMs * float64(counts.Total-counts.Done) / float64(counts.Done)
	}
	args.AvgRunMinutes = new(max(read.LeftMs, second) / minute)
	return args
}

// NextBatchRow brings a batch's row up to date. The counts follow every change, and the forecast may lag a little.
// A store that cannot be read leaves the row as it was.
func NextBatchRow(source evidence.Source, b Batch, before BatchRow) BatchRow {
	now := float64(source.Now.UnixMilli())
	within := func(at, ms float64) bool { return at <= now && now < at+ms }
	row := before
	row.Evidence = b.evidence()
	awaitsForecast := before.ForecastAt < before.CountedAt && !within(before.ForecastAt, forecastEvery)
	if row.Evidence == before.Evidence && within(before.CountedAt, refreshEvery) && !awaitsForecast {
		return before
	}
	t, err := b.count(source)
	if err != nil && before.View.Batch != nil {
		return before
	}
	row.CountedAt = now
	view := View{RunID: "batch:" + b.ID, StartedAt: cmp.Or(before.View.StartedAt, t.startedAt)}
	if b.Declared() {
		view = t.own
	}
	view.Label, view.Lane = b.Label, b.Lane
	counts := request.Or(before.View.Batch, BatchView{})
	switch {
	case t.onlyCounted():
		counts = *t.own.Batch
		row.ForecastAt = now
	case within(before.ForecastAt, forecastEvery):
		view.TotalMs = before.View.TotalMs
		view.HighMs = before.View.HighMs
		view.At = before.View.At
	default:
		answer, _ := t.estimate(source, "") // without an answer the row still counts
		counts = view.takeAnswer(answer, now)
		row.ForecastAt = now
	}
	view.Batch = t.correct(counts)
	row.View = view.after(before.View)
	return row
}

// correct updates a forecast's counts with the items that have ended since.
func (t tally) correct(counts BatchView) *BatchView {
	counts.ID = t.ID
	if !t.onlyCounted() {
		// Each item that has ended since takes an even part of the share that was left.
		if ended, left := t.done-counts.Done, counts.Total-counts.Done; ended > 0 && left > 0 {
			counts.Share += (1 - counts.Share) * float64(min(ended, left)) / float64(left)
		}
		counts.Done, counts.Failed = t.done, t.failed
	}
	counts.setRunning(t.running)
	counts.Total = cmp.Or(t.Total, counts.Total)
	if counts.Total > 0 {
		counts.Total = max(counts.Total, counts.Done+counts.Running)
	}
	if counts.Total > 0 && (counts.Share == 0 || counts.Done == counts.Total) {
		counts.Share = float64(counts.Done) / float64(counts.Total)
	}
	return &counts
}

func (b Batch) evidence() string {
	var starts float64
	for _, run := range b.running {
		starts += run.StartedAt
	}
	if !b.Declared() {
		return digest(b.SeenAt, len(b.running), starts)
	}
	own := b.declaredIn.Runs[0]
	return digest(b.SeenAt, len(b.running), starts, own.StartedAt, own.Tracking.Seq)
}

// Stale reports whether the batch has been silent for too long to have a row, whatever its view says.
func (b Batch) Stale(now time.Time) bool { return b.silentFor(gapWhenExpected, now) }

func (b Batch) silentFor(ms float64, now time.Time) bool {
	return !b.Going() && math.Abs(float64(now.UnixMilli())-b.SeenAt) >= ms
}

// Shown reports whether the batch still has a row, given its newest view.
func (b Batch) Shown(view View, now time.Time) bool {
	counts := request.Or(view.Batch, BatchView{})
	gap := gapWhenExpected
	if counts.Total == 0 {
		gap = gapWhenUnknown
	} else if counts.Done >= counts.Total {
		gap = gapWhenDone
	}
	return !b.silentFor(gap, now)
}

// Under gives the views that show below a batch's row: its subagents that are no items.
func (b Batch) Under() (views []View) {
	if !b.Declared() {
		return nil
	}
	for i, view := range b.declaredIn.Views()[1:] {
		if run := b.declaredIn.Runs[i+1]; run.Depth == 1 && !run.isItemOf(b.declaredIn.Runs[0]) {
			views = append(views, view)
		}
	}
	return views
}

// FollowedView makes the next view of a batch that the host forecasts for itself, as from a log.
func FollowedView(before View, answer wording.Answer) View {
	asOf, _ := time.Parse(time.RFC3339, answer.AsOf) // the core wrote it
	now := float64(asOf.UnixMilli())
	progress := request.Or(answer.Progress, wording.BatchProgress{})
	view := View{RunID: before.RunID, Label: cut(before.Label, maxLabel), Lane: request.Or(answer.Lane, "")}
	view.StartedAt = cmp.Or(before.StartedAt, now-math.Round(progress.ElapsedSeconds*second))
	view.Batch = new(view.takeAnswer(answer, now))
	return view.after(before)
}

// takeAnswer sets the timing, unless nothing shows how much is still to come, and gives the counts.
func (v *View) takeAnswer(answer wording.Answer, now float64) BatchView {
	progress := request.Or(answer.Progress, wording.BatchProgress{})
	counts := BatchView{
		Done: progress.Done, Failed: progress.Failed, Total: progress.Total, Share: progress.Share, Running: len(progress.Running),
	}
	for _, running := range progress.Running {
		counts.name(running.Item)
	}
	worked := working(v.StartedAt, v.WaitMs, v.WaitingSince, now)
	if answer.Status == "done" && counts.Done > 0 {
		// It reads "almost done" for as long as the row stays.
		v.TotalMs = max(worked-second, 1)
		v.HighMs = worked + gapWhenExpected
		v.At = now
		return counts
	}
	if answer.LikelySeconds == nil || answer.Progress != nil && progress.Total == 0 {
		return counts
	}
	high := *answer.WorstSeconds
	if answer.QuantileSeconds != nil {
		high = answer.QuantileSeconds.P80
	}
	v.TotalMs = math.Ceil(worked + max(float64(*answer.LikelySeconds*second), second))
	v.HighMs = max(math.Ceil(worked+float64(high*second)), v.TotalMs+second)
	v.At = now
	return counts
}

// after numbers a view, given the one before it.
func (v View) after(before View) View {
	v.Seq = before.Seq
	if !reflect.DeepEqual(v, before) {
		v.Seq++
	}
	return v
}
