package core_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

const loggedWorkers = 8

// loggedBatch is an invented batch on a pool, with its runs in the order in which they started.
type loggedBatch struct {
	runs       hostabi.Runs
	start, end float64
}

func unevenLengths(seed uint64, count int, sigma float64) []float64 {
	random := rand.New(rand.NewPCG(seed, 14))
	lengths := make([]float64, count)
	for i := range lengths {
		lengths[i] = 0.5 * math.Exp(sigma*random.NormFloat64())
	}
	return lengths
}

func byNumber(place int, _ float64) string   { return fmt.Sprint("task ", place+1) }
func byLength(_ int, seconds float64) string { return fmt.Sprintf("sleep %.4f", seconds) }

func playLogged(id string, start float64, lengths []float64, pace float64, name func(int, float64) string) loggedBatch {
	random := rand.New(rand.NewPCG(uint64(start), 1))
	batch := loggedBatch{start: start}
	free := make([]float64, loggedWorkers)
	for worker := range free {
		free[worker] = start + 0.01*float64(worker)
	}
	for place, length := range lengths {
		worker := slices.Index(free, slices.Min(free))
		run := hostabi.Run{
			Lane: "jobs", Batch: id, ID: fmt.Sprint(id, "-", place), Item: name(place, length*pace), Success: true,
			StartedAt: hostabi.Instant(free[worker]), DurationSeconds: length*pace + 0.005*random.Float64(),
		}
		batch.runs = append(batch.runs, run)
		batch.end = max(batch.end, endOfRun(run))
		free[worker] = endOfRun(run) + 0.01
	}
	return batch
}

func endOfRun(run hostabi.Run) float64 { return float64(run.StartedAt) + run.DurationSeconds }

func (b loggedBatch) after(share float64) float64 { return b.start + share*(b.end-b.start) }

// logAt is what a joblog would hold.
func (b loggedBatch) logAt(now float64) core.BatchLog {
	log := core.BatchLog{Lane: "jobs", Batch: b.runs[0].Batch, Places: map[string]int{}}
	for place, run := range b.runs {
		if endOfRun(run) <= now {
			log.Finished = append(log.Finished, run)
			log.Places[run.ID] = place + 1
		}
	}
	return log
}

func (b loggedBatch) items() (items []core.Item) {
	for _, run := range b.runs {
		items = append(items, core.Item{Item: run.Item})
	}
	return items
}

func askLog(t testing.TB, log core.BatchLog, now float64) core.Answer {
	t.Helper()
	req := core.BatchRequest(log, core.EstimateArgs{}, time.UnixMicro(int64(now*1e6)))
	req.Context = core.Context{World: &core.World{Now: new(hostabi.Instant(now)), Runs: req.Overrides.Runs}}
	answer, err := core.Estimate(nil, req)
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

// missOf is how far the likely end is from the true one, as a share of the whole batch.
func (b loggedBatch) missOf(answer core.Answer, now float64) float64 {
	if answer.LikelySeconds == nil {
		return math.Inf(1)
	}
	return (now + *answer.LikelySeconds - b.end) / (b.end - b.start)
}

func TestSecondBatchAtAnotherPaceIsForecastFromItsLog(t *testing.T) {
	ways := []struct {
		name             string
		item             func(int, float64) string
		total, list, seq bool
	}{
		{"total", byNumber, true, false, true},
		{"earlier batch only", byNumber, false, false, true},
		{"total, no order", byNumber, true, false, false},
		{"list, no order", byNumber, false, true, false},
		{"earlier batch only, no order", byNumber, false, false, false},
		{"other names, total", byLength, true, false, true},
		{"other names, list", byLength, false, true, true},
		{"other names, earlier batch only", byLength, false, false, true},
	}
	for seed, way := range ways {
		for _, pace := range []float64{0.6, 1.6} {
			lengths := unevenLengths(uint64(seed), 200, 1.5)
			first := playLogged("first", 1.7e9, lengths, 1, way.item)
			second := playLogged("second", first.end+60, lengths, pace, way.item)
			for _, share := range []float64{0.1, 0.4, 0.8} {
				now := second.after(share)
				log := second.logAt(now)
				log.Earlier = first.runs
				if way.total {
					log.Total = len(lengths)
				}
				if way.list {
					log.Items = second.items()
				}
				if !way.seq {
					log.Places = nil
				}
				answer := askLog(t, log, now)
				miss := second.missOf(answer, now)
				if math.Abs(miss) > 0.05 || answer.Progress.Total != len(lengths) {
					t.Errorf("%s at pace %v, %v through: off by %.2f of %d items", way.name, pace, share, miss, answer.Progress.Total)
				}
			}
		}
	}
}

func TestLogOfFirstBatchShowsWhatIsRunning(t *testing.T) {
	batch := playLogged("first", 1.7e9, unevenLengths(1, 200, 1), 1, byNumber)
	now := batch.after(0.5)
	var running []hostabi.Run
	for _, run := range batch.runs {
		if float64(run.StartedAt) <= now && now < endOfRun(run) {
			running = append(running, run)
		}
	}
	for _, ordered := range []bool{true, false} {
		log := batch.logAt(now)
		log.Total = 200
		log.Items = batch.items()
		if !ordered {
			log.Places = nil
			log.Items = nil
		}
		progress := askLog(t, log, now).Progress
		if progress.AtOnce != loggedWorkers || len(progress.Running) != len(running) || progress.Done != len(log.Finished) {
			t.Fatalf("ordered %v: %+v", ordered, progress)
		}
		for i, got := range progress.Running {
			elapsed := now - float64(running[i].StartedAt)
			if math.Abs(got.RunningSeconds-elapsed) > 0.05 || !got.Inferred || ordered && got.Item != running[i].Item {
				t.Errorf("ordered %v: %+v, want %s for %.1f s", ordered, got, running[i].Item, elapsed)
			}
		}
	}
}

func TestProgressGoesByTimeAndMarksAStuckItem(t *testing.T) {
	lengths := append(slices.Repeat([]float64{2}, 80), slices.Repeat([]float64{40}, 40)...)
	first := playLogged("first", 1.7e9, lengths, 1, byNumber)
	lengths[3] = 500
	second := playLogged("second", first.end+60, lengths, 1, byNumber)
	second.runs[0].Success = false
	now := second.start + 30
	log := second.logAt(now)
	log.Earlier = first.runs
	progress := askLog(t, log, now).Progress
	if progress.Done != 79 || progress.Failed != 1 || progress.Total != 120 || progress.Share < 0.1 || progress.Share > 0.2 {
		t.Errorf("two thirds of the items and a seventh of the time are done: %+v", progress)
	}
	for _, item := range progress.Running {
		if item.Overdue != (item.Item == "task 4") {
			t.Errorf("only task 4 is stuck: %+v", item)
		}
	}

	log = second.logAt(second.end)
	log.Earlier = first.runs
	answer := askLog(t, log, second.end+100)
	took := second.end - second.start
	if answer.Status != "done" || answer.Progress.Share != 1 || math.Abs(answer.Progress.ElapsedSeconds-took) > 0.01 {
		t.Errorf("at the end: %s, %+v", answer.Status, answer.Progress)
	}
}

func TestSilentLogShowsItsStuckItem(t *testing.T) {
	const silence = 2400
	lengths := slices.Repeat([]float64{60}, 40)
	first := playLogged("first", 1.7e9, lengths, 1, byNumber)
	lengths[39] = 2 * silence
	second := playLogged("second", first.end+60, lengths, 1, byNumber)
	now := float64(second.runs[39].StartedAt) + silence
	ways := map[string]func(*core.BatchLog){
		"total":             func(log *core.BatchLog) { log.Total = 40 },
		"list":              func(log *core.BatchLog) { log.Items = second.items() },
		"earlier":           func(log *core.BatchLog) { log.Earlier = first.runs },
		"total and earlier": func(log *core.BatchLog) { log.Total, log.Earlier = 40, first.runs },
		"list and earlier":  func(log *core.BatchLog) { log.Items, log.Earlier = second.items(), first.runs },
	}
	for name, tell := range ways {
		for _, ordered := range []bool{true, false} {
			log := second.logAt(now)
			tell(&log)
			if !ordered {
				log.Places = nil
			}
			answer := askLog(t, log, now)
			running := answer.Progress.Running
			if len(running) != 1 || !running[0].Overdue || math.Abs(running[0].RunningSeconds-silence) > 1 {
				t.Errorf("%s, ordered %v: running %+v", name, ordered, running)
			}
			if answer.LikelySeconds != nil && *answer.LikelySeconds < 60 {
				t.Errorf("%s, ordered %v: done in %.0f s", name, ordered, *answer.LikelySeconds)
			}
		}
	}
}

func TestSilentPipelineIsStuckOnceItsUsualWaitIsOver(t *testing.T) {
	const length, wait = 60, 300
	stages := func(batch string, start float64, items ...string) (runs hostabi.Runs) {
		for i, item := range items {
			runs = append(runs, hostabi.Run{
				Lane: "jobs", Batch: batch, ID: batch + item, Item: item, Success: true,
				StartedAt: hostabi.Instant(start + float64(i)*(length+wait)), DurationSeconds: length,
			})
		}
		return runs
	}
	log := core.BatchLog{
		Lane: "jobs", Batch: "second",
		Earlier:  stages("first", 1.7e9, "fetch", "build", "test", "ship"),
		Finished: stages("second", 1.7e9+86400, "fetch", "build"),
	}
	for silence, stuck := range map[float64]bool{wait + length/2: false, 2400: true} {
		running := askLog(t, log, endOfRun(log.Finished[1])+silence).Progress.Running
		if len(running) != 1 || running[0].Item != "test" || running[0].Overdue != stuck {
			t.Errorf("after %v s of silence: %+v", silence, running)
		}
	}
}

func TestUnrelatedBatchOfTheSameSizeIsNotMatchedByPlace(t *testing.T) {
	first := playLogged("first", 1.7e9, unevenLengths(1, 200, 1), 1, byLength)
	second := playLogged("second", first.end+60, unevenLengths(2, 200, 1), 1, byLength)
	now := second.after(0.3)
	log := second.logAt(now)
	log.Earlier = first.runs
	running := askLog(t, log, now).Progress.Running
	if len(running) != loggedWorkers {
		t.Fatalf("running: %+v", running)
	}
	for _, item := range running {
		if item.Item != "" || item.Overdue {
			t.Errorf("nothing says which item this is: %+v", item)
		}
	}
}

func TestLogWithNothingToCountByHasNoTotal(t *testing.T) {
	batch := playLogged("first", 1.7e9, unevenLengths(1, 50, 1), 1, byNumber)
	now := batch.after(0.3)
	log := batch.logAt(now)
	answer := askLog(t, log, now)
	if answer.Status != "no_data" || answer.Progress.Total != 0 || answer.Progress.Done != len(log.Finished) {
		t.Errorf("%s, %+v", answer.Status, answer.Progress)
	}
}

func BenchmarkLogOf100000Rows(b *testing.B) {
	lengths := unevenLengths(1, 100_000, 1)
	first := playLogged("first", 1.7e9, lengths, 1, byNumber)
	second := playLogged("second", first.end+60, lengths, 1.6, byNumber)
	now := second.after(0.5)
	log := second.logAt(now)
	log.Earlier = first.runs
	for b.Loop() {
		askLog(b, log, now)
	}
}
