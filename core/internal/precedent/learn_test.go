package precedent

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/hostabi"
)

func release(extra ...step) pipeline {
	return pipeline{jitter: 0.1, steps: append([]step{
		{name: "build", seconds: 300},
		{name: "lint", seconds: 350},
		{name: "unit", seconds: 900, after: []string{"build"}, delay: 5},
		{name: "e2e", seconds: 1000, after: []string{"build"}, delay: 5},
		{name: "deploy", seconds: 200, after: []string{"unit", "e2e"}, delay: 60},
	}, extra...)}
}

func benchmark(tasks, workers int) pipeline {
	return pipeline{steps: steps("task", tasks, 100), workers: workers, handover: 2, jitter: 0.4}
}

func TestAPipelinesShapeIsLearned(t *testing.T) {
	outlook := Learn(release().underway(release().inventedHistory(20), 100))
	wantAfter(t, outlook, "unit", "build")
	wantAfter(t, outlook, "e2e", "build")
	wantAfter(t, outlook, "deploy", "e2e", "lint", "unit")
	wantBetween(t, "deploy's delay", outlook.meanDelay("deploy"), 55, 65)
	if outlook.expected() != 5 || outlook.Earlier != 20 || outlook.Finished != 0 || outlook.Workers != 3 {
		t.Errorf("got %+v", outlook)
	}
}

func TestAPoolIsAWidthAndNotEdges(t *testing.T) {
	for _, workers := range []int{1, 8} {
		for _, earlier := range []int{1, 2, 9} {
			for _, shuffled := range []bool{false, true} {
				pool := benchmark(200, workers)
				pool.shuffled = shuffled
				underway := pool.underway(pool.inventedHistory(earlier), 500)
				underway.Watched = true
				outlook := Learn(underway)
				delayed := slices.ContainsFunc(outlook.Items, func(item Item) bool { return item.Scenarios != nil })
				if outlook.Workers != workers || outlook.edges() > 0 || delayed || len(outlook.Items)+outlook.Finished != 200 {
					t.Errorf("%d workers, %d earlier, shuffled %v: got %d workers, %d edges, %d items, delays %v",
						workers, earlier, shuffled, outlook.Workers, outlook.edges(), len(outlook.Items), delayed)
				}
			}
		}
	}
}

func TestAPoolGoesByThisBatchsWidth(t *testing.T) {
	earlier := benchmark(100, 8).inventedHistory(4)
	for _, workers := range []int{2, 16} {
		pool := benchmark(100, workers)
		pool.handover = 0
		wantBetween(t, "workers early on", float64(Learn(pool.underway(earlier, 30)).Workers), float64(workers), float64(workers))
		underway := pool.underway(earlier, 400)
		wantBetween(t, "workers", float64(Learn(underway).Workers), float64(workers), float64(workers))
		underway.Workers = 5
		wantBetween(t, "the caller's workers", float64(Learn(underway).Workers), 5, 5)
	}
}

func TestAMatrixOnFewRunners(t *testing.T) {
	builds := steps("build", 12, 300, "setup")
	tests := steps("test", 9, 200, namesOf(builds)...)
	ends := []step{{name: "setup", seconds: 200}, {name: "report", seconds: 60, after: namesOf(tests)}}
	matrix := pipeline{steps: slices.Concat(ends, builds, tests), workers: 3, shuffled: true, jitter: 0.3}
	outlook := Learn(matrix.underway(matrix.inventedHistory(20), 10))
	for _, one := range matrix.steps {
		wantAfter(t, outlook, one.name, one.after...)
	}
	wantBetween(t, "workers", float64(outlook.Workers), 3, 3)
}

func TestAWideFanIn(t *testing.T) {
	shards := steps("shard", 300, 100)
	for _, workers := range []int{8, 0} {
		merge := step{name: "merge", seconds: 50, after: namesOf(shards)}
		fan := pipeline{steps: append(slices.Clone(shards), merge), workers: workers, shuffled: true, jitter: 0.4}
		wantAfter(t, Learn(Underway{Now: now, Batch: "now", Runs: fan.inventedHistory(8)}), "merge", merge.after...)
	}
}

func chain() pipeline {
	return pipeline{jitter: 0.1, steps: []step{
		{name: "extract", seconds: 100},
		{name: "clean", seconds: 100, after: []string{"extract"}, delay: 600},
		{name: "load", seconds: 100, after: []string{"clean"}, delay: 90},
	}}
}

func TestAnItemThatIsReadyHasWaitedAlready(t *testing.T) {
	outlook := Learn(chain().underway(chain().inventedHistory(20), 400))
	wantAfter(t, outlook, "load", "clean")
	wantBetween(t, "what is left of clean's delay", outlook.meanDelay("clean"), 250, 350)
	wantBetween(t, "load's delay", outlook.meanDelay("load"), 80, 100)
}

func TestALongWaitPointsToTheBatchesThatWaitedLong(t *testing.T) {
	queued := func(i int) pipeline {
		p := release()
		if i%5 == 0 {
			p.steps[3].delay = 3000
		}
		return p
	}
	outlook := Learn(queued(0).underway(inventedHistory(30, queued), 800))
	wantBetween(t, "e2e's delay", outlook.meanDelay("e2e"), 2000, 3000)
	wantBetween(t, "e2e's chance", outlook.chance("e2e"), 1, 1)
}

func TestOptionalJobs(t *testing.T) {
	docs := step{name: "docs", seconds: 500, after: []string{"build"}, delay: 5}
	publish := step{name: "publish", seconds: 100, after: []string{"docs", "deploy"}, delay: 5}
	earlier := inventedHistory(40, func(i int) pipeline {
		if i%4 == 1 {
			return release(docs, publish)
		}
		return release()
	})
	early := Learn(release().underway(earlier, 100))
	wantBetween(t, "docs, before it could start", early.chance("docs"), 0.15, 0.35)
	together := slices.EqualFunc(early.find("docs").Scenarios, early.find("publish").Scenarios,
		func(a, b plan.Scenario) bool { return a.Absent == b.Absent })
	if !together {
		t.Error("docs and publish come together, but not in the scenarios")
	}
	without := Learn(release().underway(earlier, 600))
	wantBetween(t, "docs, when it would have started", without.chance("docs"), 0, 0)
	wantBetween(t, "publish, without docs", without.chance("publish"), 0, 0.05)
	with := Learn(release(docs, publish).underway(earlier, 600))
	wantBetween(t, "publish, with docs", with.chance("publish"), 0.8, 1)
}

func TestAChainWithAnOptionalBranchIsNoPool(t *testing.T) {
	each := func(i int) pipeline {
		p := pipeline{jitter: 0.1, steps: []step{
			{name: "build", seconds: 300},
			{name: "unit", seconds: 400, after: []string{"build"}, delay: 5},
			{name: "deploy", seconds: 200, after: []string{"unit"}, delay: 5},
		}}
		if i%4 == 0 {
			p.steps[2].after = []string{"unit", "e2e"}
			p.steps = append(p.steps, step{name: "e2e", seconds: 900, after: []string{"build"}, delay: 5})
		}
		return p
	}
	earlier := inventedHistory(20, each)
	wantAfter(t, Learn(each(0).underway(earlier, 500)), "deploy", "unit", "e2e")
	wantBetween(t, "e2e, when it would have started", Learn(each(1).underway(earlier, 500)).chance("e2e"), 0, 0)
}

func TestTagsTellKindsOfBatchApart(t *testing.T) {
	nightly := release(step{name: "soak", seconds: 5000, after: []string{"deploy"}})
	earlier := inventedHistory(30, func(i int) pipeline { return []pipeline{nightly, release()}[i%2] })
	for kind, want := range []float64{1, 0} {
		underway := release().underway(earlier, 600)
		for i, run := range underway.Runs {
			number := kind
			_, _ = fmt.Sscanf(run.Batch, "b%d", &number) // the batch under way has no number
			underway.Runs[i].Tags, _ = hostabi.NewTags(map[string]any{"nightly": number%2 == 0})
		}
		wantBetween(t, "soak", Learn(underway).chance("soak"), want-0.15, want+0.15)
	}
}

func TestJobsSkippedAfterAFailure(t *testing.T) {
	failing := func(job int) pipeline {
		p := release()
		p.steps[2].seconds = 400
		if job >= 0 {
			p.steps[job].fails = true
		}
		return p
	}
	const none, lint, unit = -1, 1, 2
	earlier := inventedHistory(40, func(i int) pipeline { return failing([]int{none, none, lint, none, unit}[i%5]) })
	wantBetween(t, "deploy after unit failed", Learn(failing(unit).underway(earlier, 950)).chance("deploy"), 0, 0.1)
	wantBetween(t, "deploy after lint failed", Learn(failing(lint).underway(earlier, 950)).chance("deploy"), 0.95, 1)
	wantBetween(t, "deploy before unit ends", Learn(failing(none).underway(earlier, 100)).chance("deploy"), 0.7, 0.9)

	firstFailure := Learn(failing(unit).underway(failing(none).inventedHistory(10), 3000))
	wantBetween(t, "items long after the first failure ever", firstFailure.expected(), 0, 0)
}

func TestAJobAddedOrRemovedForGood(t *testing.T) {
	versions := []pipeline{release(), release(step{name: "smoke", seconds: 100, after: []string{"deploy"}})}
	for newest, want := range []float64{0, 1} {
		earlier := inventedHistory(40, func(i int) pipeline {
			if i >= 37 {
				return versions[newest]
			}
			return versions[1-newest]
		})
		wantBetween(t, "smoke", Learn(release().underway(earlier, 100)).chance("smoke"), want-0.1, want+0.1)
	}
}

func TestRepeatedUnnamedAndEverNewItemsAreCounted(t *testing.T) {
	for kind, name := range map[string]func(batch, i int) string{
		"repeated": func(_, i int) string { return fmt.Sprint("task", i%4) },
		"unnamed":  func(_, _ int) string { return "" },
		"ever new": func(batch, i int) string { return fmt.Sprint("file", batch, "-", i) },
	} {
		each := func(batch int) pipeline {
			p := benchmark(60, 4)
			for i := range p.steps {
				p.steps[i].name = name(batch, i)
			}
			return p
		}
		for _, earlier := range []int{1, 6} {
			outlook := Learn(each(99).underway(inventedHistory(earlier, each), 500))
			wantBetween(t, kind, outlook.expected()+float64(outlook.Finished), 60, 60)
			if kind != "repeated" && len(outlook.Items) > 5 {
				t.Errorf("%s: alike items are not one with a count: %d items", kind, len(outlook.Items))
			}
		}
	}
}

func TestABatchLargerThanSomeGoesByTheRest(t *testing.T) {
	each := func(i int) pipeline {
		return pipeline{steps: slices.Repeat([]step{{seconds: 100}}, 20+i%2*40), workers: 1}
	}
	wantBetween(t, "left at 10", Learn(each(1).underway(inventedHistory(20, each), 1050)).expected(), 25, 35)
	wantBetween(t, "left at 30", Learn(each(1).underway(inventedHistory(20, each), 3050)).expected(), 29, 30)
}

func TestUnnamedRunningItemsAreNotCountedTwice(t *testing.T) {
	underway := release().underway(release().inventedHistory(10), 600)
	for i := range underway.Listed {
		underway.Listed[i].Item = ""
	}
	outlook := Learn(underway)
	wantBetween(t, "items", outlook.expected(), 3, 3)
	wantAfter(t, outlook, "deploy", "", "")
}

func TestBatchesThatOverlapOrAreCutOff(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var runs []hostabi.Run
	for i := range 30 {
		runs = append(runs, release().play(random, fmt.Sprint("b", i), now-hostabi.Instant(200*(30-i)))...)
	}
	underway := release().underway(runs, 100)
	underway.Runs = underway.Runs[20:]
	outlook := Learn(underway)
	wantBetween(t, "items", outlook.expected(), 5, 5)
	wantBetween(t, "workers", float64(outlook.Workers), 3, 3)
	wantAfter(t, outlook, "unit", "build")
}

func TestABatchAtEitherEnd(t *testing.T) {
	for _, earlier := range []int{1, 10} {
		runs := release().inventedHistory(earlier)
		wantBetween(t, "items before it starts", Learn(Underway{Now: now, Batch: "now", Runs: runs}).expected(), 5, 5)
		ended := Learn(release().underway(runs, 5000))
		if len(ended.Items) != 0 || ended.Finished != 5 {
			t.Errorf("after it ends: got %+v", ended)
		}
	}
}

func TestWithNoEarlierBatchOnlyTheListIsLeft(t *testing.T) {
	outlook := Learn(release().underway(nil, 600))
	if len(outlook.Items) != 2 || outlook.Earlier != 0 || outlook.Finished != 2 || outlook.Workers < 2 {
		t.Errorf("got %+v", outlook)
	}
}

func TestRunningItemsThatAreNotListedStillCome(t *testing.T) {
	underway := release().underway(release().inventedHistory(10), 600)
	underway.Listed = nil
	wantBetween(t, "items", Learn(underway).expected(), 3, 3)
	underway.Now += 100 * day
	wantBetween(t, "items much later", Learn(underway).expected(), 3, 3)
	underway.Watched = true
	wantBetween(t, "items when nothing has run since", Learn(underway).expected(), 0, 0)
}

func TestTheCallersOrderWins(t *testing.T) {
	earlier := chain().inventedHistory(10)
	listed := Learn(Underway{Now: now, Batch: "now", Runs: earlier, Listed: []Listed{{Item: "load"}, {Item: "clean"}}})
	wantAfter(t, listed, "load")
	wantAfter(t, listed, "clean", "extract")

	backwards := pipeline{steps: []step{{name: "load", seconds: 100}}}
	outlook := Learn(backwards.underway(earlier, 50))
	wantBetween(t, "items when the last ran first", outlook.expected(), 3, 3)

	wider := Learn(Underway{Now: now, Batch: "now", Runs: earlier, Workers: 3})
	if wider.edges() > 0 || wider.meanDelay("load") > 0 {
		t.Errorf("one at a time became a dependency: %+v", wider)
	}
}

func TestACompleteListGainsOrderButNoItems(t *testing.T) {
	underway := release().underway(release().inventedHistory(20), 100)
	underway.Listed = append(underway.Listed, Listed{Item: "deploy"}, Listed{Item: "new"})
	underway.Complete = true
	outlook := Learn(underway)
	wantBetween(t, "items", outlook.expected(), 4, 4)
	wantAfter(t, outlook, "deploy", "build", "lint")
	wantAfter(t, outlook, "new")
}

func TestAnyHistoryGivesAnOutlookThatCanBePlayed(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 3000 {
		underway := randomUnderway(random)
		outlook := Learn(underway)
		if fault := faultIn(underway, outlook); fault != "" {
			t.Fatalf("%s\n%+v\n%+v", fault, underway, outlook)
		}
		if !reflect.DeepEqual(outlook, Learn(underway)) {
			t.Fatalf("two outlooks for %+v", underway)
		}
		wantBetween(t, "handover", Handover(now, underway.Runs, []float64{random.Float64() * 50}, outlook.Workers).Seconds, 0, 20)
	}
}

func randomUnderway(random *rand.Rand) Underway {
	name := func() string { return []string{"", "a", "b", "c", "d", "e", "f"}[random.IntN(7)] }
	var runs []hostabi.Run
	for _, batch := range []string{"", "w", "x", "y", "z", "now"}[random.IntN(6):] {
		start := now - hostabi.Instant(random.IntN(300))
		for range random.IntN(9) {
			start += hostabi.Instant(5 * random.IntN(3))
			seconds := float64(5 * random.IntN(4))
			runs = append(runs, hostabi.Run{
				Batch: batch, Item: name(), StartedAt: start, DurationSeconds: seconds, Success: random.IntN(4) > 0,
			})
		}
	}
	underway := seen(runs)
	for range random.IntN(4) {
		underway.Listed = append(underway.Listed, Listed{Item: name(), Running: random.IntN(3) == 0})
	}
	underway.Complete = random.IntN(4) == 0
	underway.Watched = random.IntN(2) == 0
	underway.Workers = random.IntN(3)
	return underway
}

func faultIn(underway Underway, outlook Outlook) string {
	if outlook.Workers < 1 || underway.Complete && len(outlook.Items) != len(underway.Listed) {
		return "wrong size"
	}
	scenarios := 0
	for index, item := range outlook.Items {
		scenarios = max(scenarios, len(item.Scenarios))
		listed := index < len(underway.Listed)
		if listed && (item.Name != underway.Listed[index].Item || item.expected() != 1) {
			return "a listed item changed"
		}
		if listed && underway.Listed[index].Running && (item.After != nil || item.Scenarios != nil) {
			return "a running item waits"
		}
	}
	for _, item := range outlook.Items {
		odd := func(one plan.Scenario) bool { return one.Delay < 0 || one.Delay > 1000 || math.IsNaN(one.Delay) }
		if item.Scenarios != nil && len(item.Scenarios) != scenarios || slices.ContainsFunc(item.Scenarios, odd) {
			return "bad precedents"
		}
	}
	ended := make([]bool, len(outlook.Items))
	for range outlook.Items {
		for index, item := range outlook.Items {
			ended[index] = !slices.ContainsFunc(item.After, func(before int) bool { return !ended[before] })
		}
	}
	if slices.Contains(ended, false) {
		return "a circle"
	}
	return ""
}

// largeBatch is items in stages of a width. Each starts when its worker is free, or when the whole stage before has ended.
func largeBatch(random *rand.Rand, batch string, start float64, items, width int, staged bool) []hostabi.Run {
	free := make([]float64, width)
	var runs []hostabi.Run
	var stageStart, lastEnd float64
	for i := range items {
		var at float64
		worker := 0
		if !staged {
			worker = slices.Index(free, slices.Min(free))
			at = free[worker]
		} else {
			if i%width == 0 {
				stageStart = lastEnd
			}
			at = stageStart + 20*random.Float64()
		}
		seconds := 20 * math.Exp(random.NormFloat64())
		free[worker] = at + seconds
		lastEnd = max(lastEnd, at+seconds)
		started := hostabi.Instant(start + at)
		runs = append(runs, hostabi.Run{Batch: batch, Item: fmt.Sprint("task", i), StartedAt: started, DurationSeconds: seconds})
	}
	return runs
}

func BenchmarkLearn(b *testing.B) {
	for _, shape := range []string{"pool", "stages", "two_stages"} {
		for _, items := range []int{200, 2000, 10_000, 100_000} {
			b.Run(fmt.Sprintf("%s/%d_items", shape, items), func(b *testing.B) {
				width := 8
				if shape == "two_stages" {
					width = items / 2
				}
				random := rand.New(rand.NewPCG(9, 9))
				var runs []hostabi.Run
				for i := range 10 {
					runs = append(runs, largeBatch(random, fmt.Sprint(i), float64(i)*1e8, items, width, shape != "pool")...)
				}
				underway := seen(runs)
				for b.Loop() {
					Learn(underway)
				}
			})
		}
	}
}
