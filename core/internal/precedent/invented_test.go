package precedent

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/eta/eta/hostabi"
)

const (
	now = hostabi.Instant(1_800_000_000)
	day = 86_400
)

// step is a job of an invented pipeline.
type step struct {
	name    string
	seconds float64
	after   []string
	delay   float64
	fails   bool
}

// pipeline is invented work whose truth is known.
type pipeline struct {
	steps    []step
	workers  int
	handover float64
	shuffled bool
	// jitter is the deviation of the logarithm of each length and delay.
	jitter float64
}

func steps(prefix string, count int, seconds float64, after ...string) []step {
	all := make([]step, count)
	for i := range all {
		all[i] = step{name: fmt.Sprint(prefix, i), seconds: seconds, after: after}
	}
	return all
}

func namesOf(all []step) []string {
	var names []string
	for _, one := range all {
		names = append(names, one.name)
	}
	return names
}

// play runs the pipeline once by list scheduling. What waits for a failed step is skipped.
func (p pipeline) play(random *rand.Rand, batch string, start hostabi.Instant) []hostabi.Run {
	vary := func(seconds float64) float64 { return seconds * math.Exp(p.jitter*random.NormFloat64()) }
	left := slices.Clone(p.steps)
	if p.shuffled {
		random.Shuffle(len(left), func(a, b int) { left[a], left[b] = left[b], left[a] })
	}
	for i := range left {
		left[i].delay = vary(left[i].delay)
	}
	free := make([]float64, cmp.Or(p.workers, len(left)))
	ends := map[string]float64{}
	var runs []hostabi.Run
	for {
		worker := slices.Index(free, slices.Min(free))
		next := -1
		at := math.Inf(1)
		for i, one := range left {
			able := max(readyTime(one, ends)+one.delay, free[worker])
			if able < at {
				next = i
				at = able
			}
		}
		if next < 0 {
			return runs
		}
		one := left[next]
		left = slices.Delete(left, next, next+1)
		seconds := vary(one.seconds)
		free[worker] = at + seconds + p.handover
		if !one.fails {
			ends[one.name] = at + seconds
		}
		runs = append(runs, hostabi.Run{
			Batch: batch, Item: one.name, StartedAt: start + hostabi.Instant(at), DurationSeconds: seconds, Success: !one.fails,
		})
	}
}

func readyTime(one step, ends map[string]float64) float64 {
	var ready float64
	for _, name := range one.after {
		end, ended := ends[name]
		if !ended {
			return math.Inf(1)
		}
		ready = max(ready, end)
	}
	return ready
}

// history plays one batch a day until yesterday, oldest first.
func inventedHistory(count int, each func(i int) pipeline) []hostabi.Run {
	random := rand.New(rand.NewPCG(1, 2))
	var runs []hostabi.Run
	for i := range count {
		runs = append(runs, each(i).play(random, fmt.Sprint("b", i), now-hostabi.Instant((count-i)*day))...)
	}
	return runs
}

func (p pipeline) inventedHistory(count int) []hostabi.Run {
	return inventedHistory(count, func(int) pipeline { return p })
}

// underway is what can be seen of one more batch, some seconds after it began.
func (p pipeline) underway(earlier []hostabi.Run, seconds hostabi.Instant) Underway {
	return seen(slices.Concat(earlier, p.play(rand.New(rand.NewPCG(3, 4)), "now", now-seconds)))
}

// seen keeps the runs that have ended, and lists those of the batch "now" that are running.
func seen(runs []hostabi.Run) Underway {
	underway := Underway{Now: now, Batch: "now"}
	slices.SortStableFunc(runs, func(a, b hostabi.Run) int { return cmp.Compare(a.StartedAt, b.StartedAt) })
	for _, run := range runs {
		elapsed := float64(now - run.StartedAt)
		switch {
		case elapsed >= run.DurationSeconds:
			underway.Runs = append(underway.Runs, run)
		case elapsed >= 0 && run.Batch == "now":
			underway.Listed = append(underway.Listed, Listed{Item: run.Item, Running: true, Elapsed: elapsed})
		}
	}
	return underway
}

func (o Outlook) find(name string) Item {
	for _, item := range o.Items {
		if item.Name == name {
			return item
		}
	}
	return Item{}
}

// chance is that of the named item's running at all.
func (o Outlook) chance(name string) float64 { return o.find(name).expected() }

func (item Item) expected() float64 {
	count := float64(item.Count)
	for _, precedent := range item.Scenarios {
		if precedent.Absent {
			count -= float64(item.Count) / float64(len(item.Scenarios))
		}
	}
	return count
}

func (o Outlook) expected() float64 {
	var count float64
	for _, item := range o.Items {
		count += item.expected()
	}
	return count
}

func (o Outlook) meanDelay(name string) float64 {
	var mean float64
	scenarios := o.find(name).Scenarios
	for _, precedent := range scenarios {
		mean += precedent.Delay / float64(len(scenarios))
	}
	return mean
}

func (o Outlook) edges() int {
	count := 0
	for _, item := range o.Items {
		count += len(item.After)
	}
	return count
}

func wantAfter(t *testing.T, outlook Outlook, name string, want ...string) {
	t.Helper()
	var got []string
	for _, index := range outlook.find(name).After {
		got = append(got, outlook.Items[index].Name)
	}
	slices.Sort(got)
	if !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("%s waits for %v, want %v", name, got, want)
	}
}

func wantBetween(t *testing.T, what string, got, low, high float64) {
	t.Helper()
	if !(got >= low && got <= high) {
		t.Errorf("%s: got %v, want %v to %v", what, got, low, high)
	}
}
