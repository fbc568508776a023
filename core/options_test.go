package core_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

const (
	hour = 3600.0
	day  = 24 * hour
)

// job is one run for the reference scheduler.
type job struct {
	length, elapsed float64
	running, queued bool
	after           []int
}

// window allows left starts until its reset, and each in every period after.
type window struct{ left, each, reset, period float64 }

// reference schedules runs of known lengths. It shares no code with the simulator.
type reference struct {
	jobs                []job
	workers             int
	windows             []window
	opens, tick, review float64
}

func (r reference) finish(scale, phase float64) float64 {
	windows := slices.Clone(r.windows)
	ends := slices.Repeat([]float64{math.Inf(1)}, len(r.jobs))
	for i, job := range r.jobs {
		if job.running {
			ends[i] = job.length*scale - job.elapsed
		}
	}
	for now := r.opens + phase*r.tick; slices.Contains(ends, math.Inf(1)); now = r.nextMoment(now, ends, windows) {
		for i := range windows {
			for ; windows[i].reset <= now; windows[i].reset += windows[i].period {
				windows[i].left = windows[i].each
			}
		}
		for i, job := range r.jobs {
			if math.IsInf(ends[i], 1) && r.mayStart(job, now, ends, windows) {
				ends[i] = now + job.length*scale
				for w := range windows {
					windows[w].left--
				}
			}
		}
	}
	var finish float64
	for i, job := range r.jobs {
		if !job.queued {
			finish = max(finish, ends[i])
		}
	}
	return finish + r.review
}

func (r reference) mayStart(job job, now float64, ends []float64, windows []window) bool {
	busy := 0
	for _, end := range ends {
		if end > now && !math.IsInf(end, 1) {
			busy++
		}
	}
	return busy < r.workers &&
		!slices.ContainsFunc(job.after, func(parent int) bool { return ends[parent] > now }) &&
		!slices.ContainsFunc(windows, func(w window) bool { return w.left < 1 })
}

func (r reference) nextMoment(now float64, ends []float64, windows []window) float64 {
	next := math.Inf(1)
	for _, end := range ends {
		if end > now {
			next = min(next, end)
		}
	}
	for _, w := range windows {
		next = min(next, w.reset)
	}
	if r.tick > 0 && !math.IsInf(next, 1) {
		return now + math.Ceil((next-now)/r.tick)*r.tick
	}
	return next
}

// bounds covers the reference's median finish for lengths a little off the given ones, as the model's are.
func (r reference) bounds() (low, high float64) {
	low = math.Inf(1)
	for scale := 0.97; scale < 1.06; scale += 0.01 {
		var finishes []float64
		for phase := 0.1; phase < 1; phase += 0.2 {
			finishes = append(finishes, r.finish(scale, phase))
		}
		slices.Sort(finishes)
		low = min(low, finishes[1])
		high = max(high, finishes[3])
	}
	return low - 30, high + 30 + r.review/5
}

// The lengths of the two lanes, which share no small multiple with each other, a tick or an hour.
const workLength, slowLength = 1030.0, 2710.0

// combination is one question in two forms: for eta, and for the reference.
type combination struct {
	*rand.Rand
	has  map[string]bool
	args core.EstimateArgs
	core.Context
	reference
}

func newCombination(random *rand.Rand, options []string) *combination {
	c := &combination{Rand: random, has: map[string]bool{}}
	for _, option := range options {
		c.has[option] = true
	}
	runs := runsOf("work", slices.Repeat([]float64{workLength}, 150)...)
	c.Context = worldAt(noon, "UTC", append(runs, runsOf("slow", slices.Repeat([]float64{slowLength}, 150)...)...))
	c.args = core.EstimateArgs{Lane: "work", SuccessRate: new(1.0)}
	c.addJobs()
	c.addSource()
	c.addCalendar()
	if c.has["lanes"] {
		c.workers = 1 + c.IntN(4)
		c.args.Lanes = &c.workers
	}
	if c.has["review"] {
		c.review = 600
		c.args.ReviewMinutes = new(10.0)
	}
	if c.has["no retries"] {
		c.args.SuccessRate = nil
		c.args.RetryFailures = new(false)
	}
	if c.has["waiting"] {
		c.args.WaitingOn = "you approve"
	}
	if c.has["deadline"] {
		c.args.Deadline = "6pm"
	}
	c.args.Timeline = c.has["timeline"]
	c.args.Progress = c.has["progress"]
	c.args.Curve = c.has["curve"]
	if c.has["queue"] {
		c.addQueue(1 + c.IntN(6))
	}
	return c
}

func (c *combination) addJobs() {
	count := 1 + c.IntN(9)
	if c.has["cron"] && c.IntN(2) == 0 {
		count = 1
	}
	running := 0
	if c.has["running"] {
		running = 1 + c.IntN(min(count, 3))
	}
	c.workers = max(running, 1)
	for i := range count {
		job := job{length: workLength}
		item := core.Item{Item: fmt.Sprint("t", i)}
		if c.has["item lanes"] && c.IntN(2) == 0 {
			job.length = slowLength
			item.Lane = "slow"
		}
		if i < running {
			job.running = true
			job.elapsed = float64(60 * c.IntN(12))
			item.RunningMinutes = new(job.elapsed / 60)
		} else if c.has["after"] && i > 0 && c.IntN(3) > 0 {
			job.after = []int{c.IntN(i)}
			item.After = []string{fmt.Sprint("t", job.after[0])}
		}
		c.jobs = append(c.jobs, job)
		c.args.Items = append(c.args.Items, item)
	}
}

// addSource says what is left in the plainest way that the options allow.
func (c *combination) addSource() {
	items := c.args.Items
	if c.has["kanban"] {
		c.addBoard()
	}
	if c.has["cron"] {
		c.args.CronJob = "job"
		c.World.Cron = &hostabi.Cron{Jobs: []hostabi.CronJob{{ID: "job", NextRunAt: minutesAgo(-100)}}}
		if len(items) == 1 && !c.jobs[0].running {
			c.opens = 6000
		}
	}
	if c.has["item lanes"] || c.has["after"] && !c.has["kanban"] {
		return
	}
	c.args.Items = nil
	if !c.has["kanban"] || c.has["cron"] {
		c.args.RemainingItems = new(len(items))
	}
	for _, item := range items {
		if item.RunningMinutes != nil {
			c.args.RunningMinutes = append(c.args.RunningMinutes, *item.RunningMinutes)
		}
	}
}

func (c *combination) addBoard() {
	c.tick = 300
	c.workers = 1 + c.IntN(4)
	board := newBoard()
	board.Dispatch = &hostabi.Dispatch{IntervalSeconds: c.tick, MaxInProgress: c.workers}
	if c.IntN(2) == 0 {
		board.Dispatch = &hostabi.Dispatch{IntervalSeconds: c.tick, MaxInProgressPerProfile: c.workers}
	}
	for _, item := range c.args.Items {
		board.task(item.Item, "work", "todo", item.After...)
	}
	c.args.KanbanAssignee = "work"
	c.World.Kanban = &board.Board
}

func (c *combination) addCalendar() {
	daily := window{left: math.Inf(1), each: math.Inf(1), reset: 12 * hour, period: day}
	if c.has["cap"] || c.has["reset hour"] {
		c.args.DailyRunCap = new(1 + c.IntN(5))
		daily.each = float64(*c.args.DailyRunCap)
		daily.left = daily.each
	}
	if c.has["runs left"] {
		c.args.RunsLeftToday = new(c.IntN(4))
		daily.left = float64(*c.args.RunsLeftToday)
	}
	if c.has["reset hour"] {
		c.args.ResetHour = new(13 + c.IntN(4))
		daily.reset = float64(*c.args.ResetHour-12) * hour
	}
	c.windows = append(c.windows, daily)
	for range 1 + c.IntN(2) {
		if !c.has["limits"] {
			break
		}
		used := 10 * c.IntN(11)
		perRun := 15 + 10*c.IntN(4)
		w := window{float64((100 - used) / perRun), float64(100 / perRun), float64(c.IntN(5)-1) * hour, float64(1+c.IntN(5)) * hour}
		c.windows = append(c.windows, w)
		c.args.Limits = append(c.args.Limits, core.UsageLimit{
			UsedPercent: float64(used), PercentPerRun: new(float64(perRun)), ResetsAt: minutesAgo(-w.reset / 60),
			WindowMinutes: w.period / 60,
		})
	}
}

func (c *combination) addQueue(ahead int) {
	c.args.QueueAhead = &ahead
	for _, job := range c.jobs {
		for i := range job.after {
			job.after[i] += ahead
		}
	}
	c.jobs = append(slices.Repeat([]job{{length: workLength, queued: true}}, ahead), c.jobs...)
}

// The reference scheduler honours the first of these. The rest only ask for more, and must move no time.
var combinedOptions = []string{
	"lanes", "queue", "running", "cap", "runs left", "reset hour", "limits", "after", "item lanes",
	"review", "no retries", "waiting", "kanban", "cron",
	"deadline", "timeline", "progress", "curve",
}

// Each pair is tried alone, and with a third option that is picked at random.
func TestEveryPairOfOptionsWorksTogether(t *testing.T) {
	const triesAlone, triesWithThird = 2, 2
	random := rand.New(rand.NewPCG(10, 10))
	for i, first := range combinedOptions {
		for _, second := range combinedOptions[:i] {
			for range triesAlone {
				checkCombination(t, random, first, second)
			}
			for range triesWithThird {
				third := combinedOptions[random.IntN(len(combinedOptions))]
				checkCombination(t, random, first, second, third)
			}
		}
	}
}

func checkCombination(t *testing.T, random *rand.Rand, options ...string) {
	t.Helper()
	c := newCombination(random, options)
	answer := estimateIn(t, c.Context, c.args)
	question, _ := json.Marshal(c.args)
	if answer.LikelySeconds == nil {
		t.Fatalf("%q, %s: %s", options, question, answer.Answer)
	}
	got := *answer.LikelySeconds
	if c.opens > 0 {
		got = secondsUntil(t, answer.KeyNumbers.Cron.NextLikelyAt)
	}
	if low, high := c.bounds(); got < low || got > high {
		t.Errorf("%q, %s: %.0f s, want %.0f to %.0f", options, question, got, low, high)
	}
	answered := map[string]bool{
		"deadline": answer.ChanceByDeadline != nil,
		"timeline": len(answer.Items) > 0,
		"progress": answer.Progress != nil,
		"curve":    len(answer.CurveSeconds) > 0,
	}
	for option, there := range answered {
		if there != c.has[option] {
			t.Errorf("%q, %s: the answer has its %s: %t", options, question, option, there)
		}
	}
}
