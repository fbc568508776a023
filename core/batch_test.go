package core_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

// inventedBatch writes down the runs of one batch, in seconds from its start.
type inventedBatch struct {
	random *rand.Rand
	runs   hostabi.Runs
}

// run adds a run of about so many seconds, and gives its end.
func (b *inventedBatch) run(item string, start, seconds float64) float64 {
	seconds = b.about(seconds, 0.15)
	b.runs = append(b.runs, hostabi.Run{
		Lane: "work", Item: item, StartedAt: hostabi.Instant(start), DurationSeconds: seconds, Success: true,
	})
	return start + seconds
}

func (b *inventedBatch) about(median, sigma float64) float64 {
	return median * math.Exp(sigma*b.random.NormFloat64())
}

// pool runs tasks of several sizes in any order, and gives the last end.
func (b *inventedBatch) pool(prefix string, start float64, tasks, workers int) float64 {
	free := slices.Repeat([]float64{start}, workers)
	for _, task := range b.random.Perm(tasks) {
		worker := slices.Index(free, slices.Min(free))
		free[worker] = b.run(fmt.Sprint(prefix, task), free[worker]+2, float64(100+40*(task%5)))
	}
	return slices.Max(free)
}

// inventedShapes each play one batch and give its end.
var inventedShapes = map[string]func(b *inventedBatch) float64{
	"a matrix on few runners": func(b *inventedBatch) float64 {
		ready := b.run("setup", 0, 200)
		return b.run("report", b.pool("build", ready, 12, 3), 150)
	},
	"two stages in a pool": func(b *inventedBatch) float64 {
		return b.pool("test", b.pool("build", 0, 10, 4), 9, 4)
	},
	"a flat benchmark": func(b *inventedBatch) float64 {
		return b.pool("task", 0, 30, 4)
	},
	"a fan-in behind a queue": func(b *inventedBatch) float64 {
		ready := b.run("setup", 0, 20)
		queue := b.about(100, 0.8)
		var end float64
		for shard := range 8 {
			end = max(end, b.run(fmt.Sprint("shard", shard), ready+b.about(queue, 0.3), float64(300+50*shard)))
		}
		return b.run("merge", end+5, 100)
	},
	"a nightly chain": func(b *inventedBatch) float64 {
		end := b.run("extract", 0, 300)
		end = b.run("clean", end+b.about(200, 0.5), 60)
		end = b.run("train", end+b.about(20, 0.5), 600)
		return b.run("publish", end+b.about(100, 0.5), 30)
	},
	"an optional job": func(b *inventedBatch) float64 {
		built := b.run("build", 0, 300)
		end := b.run("unit", built+b.about(5, 0.5), 400)
		if b.random.IntN(3) == 0 {
			end = max(end, b.run("e2e", built+b.about(5, 0.5), 900))
		}
		return b.run("deploy", end+b.about(5, 0.5), 200)
	},
}

// playShape gives a batch that began so many seconds before noon, and the seconds that are left of it.
func playShape(random *rand.Rand, shape, id string, ago float64) (hostabi.Runs, float64) {
	batch := inventedBatch{random: random}
	end := inventedShapes[shape](&batch)
	for i := range batch.runs {
		batch.runs[i].Batch = id
		batch.runs[i].StartedAt += hostabi.InstantOf(noon) - hostabi.Instant(ago)
	}
	return batch.runs, end - ago
}

func earlierBatches(random *rand.Rand, shape string, count int) hostabi.Runs {
	var runs hostabi.Runs
	for age := count; age > 0; age-- {
		batch, _ := playShape(random, shape, fmt.Sprint(age), float64(age)*20_000)
		runs = append(runs, batch...)
	}
	return runs
}

// trueMedian is the best forecast of a whole batch for one who knows the shape but does not watch the batch.
func trueMedian(random *rand.Rand, shape string) float64 {
	lengths := make([]float64, 1001)
	for i := range lengths {
		_, lengths[i] = playShape(random, shape, "", 0)
	}
	slices.Sort(lengths)
	return lengths[len(lengths)/2]
}

// askAtNoon tells eta only what can be seen of the batch "now": its finished runs and its running ones.
func askAtNoon(t *testing.T, earlier, batch hostabi.Runs) core.Answer {
	t.Helper()
	args := core.EstimateArgs{Batch: "now", Items: []core.Item{}, RetryFailures: new(false)}
	for _, run := range batch {
		elapsed := float64(hostabi.InstantOf(noon) - run.StartedAt)
		if elapsed >= run.DurationSeconds {
			earlier = append(earlier, run)
		} else if elapsed >= 0 {
			args.Items = append(args.Items, core.Item{Item: run.Item, RunningMinutes: new(elapsed / 60)})
		}
	}
	return estimate(t, earlier, args)
}

func TestBatchesOfKnownShapesAreForecastWell(t *testing.T) {
	const questions = 60
	for shape := range inventedShapes {
		t.Run(shape, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 1))
			blindMedian := trueMedian(random, shape)
			var byLikely, byWorst, miss, blindMiss float64
			for range questions {
				earlier := earlierBatches(random, shape, 20)
				ago := 600 * random.Float64()
				batch, left := playShape(random, shape, "now", ago)
				answer := askAtNoon(t, earlier, batch)
				if left <= *answer.LikelySeconds {
					byLikely += 1.0 / questions
				}
				if left <= *answer.WorstSeconds {
					byWorst += 1.0 / questions
				}
				miss += math.Abs(math.Log((ago+left)/(ago+*answer.LikelySeconds))) / questions
				blindMiss += math.Abs(math.Log((ago+left)/blindMedian)) / questions
			}
			// The bounds on the shares are three standard errors from 50% and 90%.
			if byLikely < 0.3 || byLikely > 0.7 || byWorst < 0.78 {
				t.Errorf("%.2f done by likely, %.2f by worst", byLikely, byWorst)
			}
			// eta has 20 batches to go by and not the truth, and so few questions are noisy.
			if miss > 1.25*blindMiss {
				t.Errorf("off by %.3fx, and the true median by %.3fx", math.Exp(miss), math.Exp(blindMiss))
			}
		})
	}
}

func TestABatchBeforeItStartsAndAfterItEnds(t *testing.T) {
	const shape = "a nightly chain"
	random := rand.New(rand.NewPCG(2, 2))
	earlier := earlierBatches(random, shape, 20)
	if likely := *askAtNoon(t, earlier, nil).LikelySeconds; likely < 1150 || likely > 1500 {
		t.Errorf("990 s of runs and 320 s of delays took %v s", likely)
	}
	ended, _ := playShape(random, shape, "now", 5000)
	if answer := askAtNoon(t, earlier, ended); answer.Status != "done" {
		t.Errorf("got %q", answer.Lines())
	}
}

// smallPipeline has ten batches of build (5 min), then t1 (10) beside t2 (20), then deploy (2). In the
// batch "now", build ended so many seconds ago, and only the runs that have ended are recorded.
func smallPipeline(sinceBuild float64) (runs hostabi.Runs) {
	add := func(batch string, built float64) {
		for _, job := range []struct {
			item           string
			start, seconds float64
		}{{"build", -300, 300}, {"t1", 0, 600}, {"t2", 0, 1200}, {"deploy", 1200, 120}} {
			if built+job.start+job.seconds <= 0 {
				start := hostabi.InstantOf(noon) + hostabi.Instant(built+job.start)
				runs = append(runs, hostabi.Run{
					Lane: "work", Batch: batch, Item: job.item, StartedAt: start, DurationSeconds: job.seconds, Success: true,
				})
			}
		}
	}
	for age := 10; age > 0; age-- {
		add(fmt.Sprint(age), float64(-20_000*age))
	}
	add("now", -sinceBuild)
	return runs
}

func TestEveryWayOfAskingAboutABatch(t *testing.T) {
	for _, c := range []struct {
		args       string
		sinceBuild float64
		minutes    float64
		items      int
	}{
		{``, 0, 22, 3},
		{`, "running_minutes": [0, 0]`, 0, 22, 3},
		{`, "remaining_items": 3`, 0, 22, 3},
		{`, "remaining_items": 3, "running_minutes": [0, 0]`, 0, 22, 3},
		{`, "remaining_items": 3, "items": [{"item": "t1"}]`, 0, 22, 3},
		{`, "remaining_items": 2`, 0, 20, 2},
		{`, "remaining_items": 1`, 0, 10, 1},
		{``, 480, 14, 3},
		{`, "remaining_items": 3`, 480, 14, 3},
		{`, "running_minutes": [8, 8]`, 480, 14, 3},
		{``, 900, 7, 2},
		{`, "running_minutes": [15]`, 900, 7, 2},
		{``, 1260, 1, 1},
		// Nothing is running, so t1 and t2 have yet to start.
		{`, "items": []`, 30, 22.5, 3},
	} {
		var args core.EstimateArgs
		if err := json.Unmarshal([]byte(`{"batch": "now", "retry_failures": false`+c.args+`}`), &args); err != nil {
			t.Fatal(err)
		}
		answer := estimate(t, smallPipeline(c.sinceBuild), args)
		minutes := *answer.LikelySeconds / 60
		numbers := answer.KeyNumbers
		if math.Abs(minutes-c.minutes) > 0.6 || *numbers.RemainingItems != c.items || *numbers.Lanes != 2 {
			t.Errorf("%v s after build%s: got %.1f min for %d items on %d lanes, want %v min for %d on 2",
				c.sinceBuild, c.args, minutes, *numbers.RemainingItems, *numbers.Lanes, c.minutes, c.items)
		}
	}
}

// steadyBatch has runs of the batch "now" that start at even intervals, and lists those still going at noon.
func steadyBatch(count int, interval float64, seconds func(i int) float64) (runs hostabi.Runs, running []float64) {
	for i := range count {
		ago := interval * float64(count-i)
		if seconds(i) > ago {
			running = append(running, ago/60)
			continue
		}
		start := hostabi.InstantOf(noon) - hostabi.Instant(ago)
		runs = append(runs, hostabi.Run{Lane: "work", Batch: "now", StartedAt: start, DurationSeconds: seconds(i), Success: true})
	}
	return runs, running
}

func TestABatchLimitedByItsDispatcherKeepsItsRate(t *testing.T) {
	runs, running := steadyBatch(300, 1, func(i int) float64 {
		if i%40 < 4 {
			return 9
		}
		return 2.5
	})
	for _, batch := range []string{"now", ""} {
		for i := range runs {
			runs[i].Batch = batch
		}
		args := core.EstimateArgs{Batch: batch, RemainingItems: new(600), Lanes: new(16), RunningMinutes: running}
		args.RetryFailures = new(false)
		answer := estimate(t, runs, args)
		if likely := *answer.LikelySeconds; likely < 540 || likely > 660 || *answer.WorstSeconds < 1.08*likely {
			t.Errorf("batch %q: 600 starts, one a second, took %v to %v s", batch, likely, *answer.WorstSeconds)
		}
	}
}

func TestABatchKeepsItsHandoverBetweenTwoRuns(t *testing.T) {
	runs, _ := steadyBatch(30, 90, func(int) float64 { return 60 })
	args := core.EstimateArgs{Batch: "now", RemainingItems: new(20), RetryFailures: new(false)}
	if minutes := *estimate(t, runs, args).LikelySeconds / 60; minutes < 28 || minutes > 31 {
		t.Errorf("20 runs, one every 90 s, took %.1f min", minutes)
	}
}

func TestASerialHistoryHasNoIdleGapsOnMoreLanes(t *testing.T) {
	text, err := os.ReadFile("testdata/serial.csv")
	if err != nil {
		t.Fatal(err)
	}
	var runs hostabi.Runs
	for _, line := range strings.Fields(string(text))[1:] {
		run := hostabi.Run{Lane: "work", Success: true}
		if _, err := fmt.Sscanf(line, "a,%f,%f,true", &run.StartedAt, &run.DurationSeconds); err != nil {
			t.Fatal(err)
		}
		runs = append(runs, run)
	}
	for _, running := range [][]float64{nil, {1}, {1, 1}} {
		args := core.EstimateArgs{RemainingItems: new(40), Lanes: new(2), RunningMinutes: running}
		if minutes := *estimate(t, runs, args).LikelySeconds / 60; minutes < 195 || minutes > 220 {
			t.Errorf("running for %v minutes: 20 waves of 10 minutes took %.0f", running, minutes)
		}
	}
}
