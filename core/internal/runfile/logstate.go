package runfile

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/core/internal/runfile/formats"
	"github.com/eta/eta/core/internal/runfile/outcome"
	"github.com/eta/eta/core/internal/runfile/record"
	"github.com/eta/eta/hostabi"
)

// LogState is what a [Log] has shown so far. The runs of go test are its packages.
type LogState struct {
	// Result has every record, as an import would, but each with a batch.
	Result
	// Batch is the one that started a run last.
	Batch string
	// Finished is Runs without the attempts that were tried again and the results that were reused.
	Finished hostabi.Runs
	// Places is for [BatchLog].
	Places map[string]int
	// PassedOver are Batch's items that are over and took no time: skipped, cancelled, cached or not built.
	PassedOver []PassedOver
	// Tests is the same log by test, while go test has shown only one package.
	Tests *LogState
	// Later is true when a replay left out records from after its moment.
	Later bool
	// Unended is true when the last line has every cell but no line end. Close reads it.
	Unended bool
	// Doubt says why the records so far cannot be read. More of them may settle it.
	Doubt error
}

// PassedOver is an item that counts toward a batch's total and says nothing about how long work takes.
type PassedOver struct {
	Item       string
	Failed     bool
	batch, job string
}

// state finishes a copy of the collector, so that reading can go on.
func (c collector) state(now time.Time) LogState {
	c.now = hostabi.InstantOf(now)
	c.result.Runs = slices.Clone(c.result.Runs)
	c.result.Running = slices.Clone(c.result.Running)
	c.result.Skipped = slices.Clone(c.result.Skipped)
	c.result.Notes = slices.Clone(c.result.Notes)
	c.origins = slices.Clone(c.origins)
	c.passedOver = slices.Clone(c.passedOver)
	result, doubt := c.finish()
	if doubt != nil {
		return LogState{Doubt: doubt}
	}
	state := LogState{Result: result, Later: c.later, Batch: c.latestBatch()}
	state.Unended = c.table != nil && !c.closing && c.table.HoldsWholeRow()
	state.Running = c.stillUnfinished()
	finished, jobs := c.lastAttempts()
	state.Finished = finished
	state.PassedOver = slices.DeleteFunc(c.passedOver, func(p PassedOver) bool {
		_, triedAgain := jobs[job{state.Batch, p.job}]
		return p.batch != "" && p.batch != state.Batch || triedAgain
	})
	if c.tool == formats.JoblogFormat {
		state.numberJobs(jobs)
	}
	return state
}

func (c *collector) latestBatch() string {
	batch, latest := c.logBatch, hostabi.Instant(-1)
	for _, run := range c.result.Runs {
		if run.StartedAt >= latest {
			batch, latest = run.Batch, run.StartedAt
		}
	}
	for _, run := range c.result.Running {
		if run.StartedAt >= latest && (!c.replay || run.StartedAt <= c.now) {
			batch, latest = run.Batch, run.StartedAt
		}
	}
	return batch
}

// job is what the attempts at one piece of work share, where the format tells.
type job struct{ batch, name string }

// lastAttempts keeps one run of each job, and says where in the list each job is.
func (c *collector) lastAttempts() (hostabi.Runs, map[job]int) {
	runs := make(hostabi.Runs, 0, len(c.result.Runs))
	jobs := make(map[job]int, len(c.result.Runs))
	for i, run := range c.result.Runs {
		from := c.origins[i]
		earlier, seen := jobs[job{run.Batch, from.job}]
		switch {
		case from.reused:
			c.passedOver = append(c.passedOver, PassedOver{Item: run.Item, batch: run.Batch})
		case seen && (!runs[earlier].Success || runs[earlier] == run):
			runs[earlier] = run
		case from.job != "":
			jobs[job{run.Batch, from.job}] = len(runs)
			runs = append(runs, run)
		default:
			runs = append(runs, run)
		}
	}
	return runs, jobs
}

// numberJobs fills Places from a joblog's Seq. It closes the gaps of skipped jobs, which would look like running ones.
func (s *LogState) numberJobs(jobs map[job]int) {
	var skipped []int
	for _, passed := range s.PassedOver {
		if seq, err := strconv.Atoi(passed.job); err == nil {
			skipped = append(skipped, seq)
		}
	}
	slices.Sort(skipped)
	s.Places = make(map[string]int, len(jobs))
	for job, i := range jobs {
		seq, err := strconv.Atoi(job.name)
		if err != nil || job.batch != s.Batch {
			continue
		}
		skippedBefore, _ := slices.BinarySearch(skipped, seq)
		s.Finished[i].ID = job.name
		s.Places[job.name] = seq - skippedBefore
	}
}

// stillUnfinished leaves out a record that a later one of the same item replaced.
func (c *collector) stillUnfinished() []Unfinished {
	if len(c.result.Running) == 0 || c.goTests != nil {
		return c.result.Running
	}
	type work struct {
		lane, batch, item string
		start             hostabi.Instant // where there is no name to go by
	}
	identify := func(lane, batch, item string, start hostabi.Instant) work {
		if item != "" {
			start = 0
		}
		return work{lane, batch, item, start}
	}
	ended := map[work]hostabi.Instant{}
	for _, run := range c.result.Runs {
		key := identify(run.Lane, run.Batch, run.Item, run.StartedAt)
		ended[key] = max(ended[key], run.StartedAt+hostabi.Instant(run.DurationSeconds))
	}
	var left []Unfinished
	waiting := map[work]int{}
	for _, run := range c.result.Running {
		key := identify(run.Lane, run.Batch, run.Item, run.StartedAt)
		place, waited := waiting[key]
		switch {
		case ended[key] > 0 && ended[key] >= run.StartedAt || c.replay && run.StartedAt > c.now:
		case waited && !run.Queued:
			left[place] = run
			delete(waiting, key)
		default:
			if run.Queued && run.Item != "" {
				waiting[key] = len(left)
			}
			left = append(left, run)
		}
	}
	return left
}

// passOver notes a record that is over without having been timed.
func (c *collector) passOver(e record.Entry) {
	// In a plain table, a row that lacks a time may be a total, or work that has yet to end.
	over := e.Outcome.Finished() || e.Outcome == outcome.Cancelled || e.Outcome == outcome.NeverRan || e.Job != "" || c.goTests != nil
	if !c.following || !over || c.replayHides(e.Start) {
		return
	}
	c.passedOver = append(c.passedOver, PassedOver{
		Item: e.Item, Failed: e.Outcome == outcome.NotBuilt, batch: e.Batch, job: strings.Clone(e.Job),
	})
}

// replayHides is true of a time after the moment that is being replayed.
func (c *collector) replayHides(text string) bool {
	if !c.replay || text == "" {
		return false
	}
	at, err := c.anyInstant(text)
	hidden := err == nil && at > c.now
	c.later = c.later || hidden
	return hidden
}

// BatchLog is what the log of one batch shows so far, with what else is known of the batch.
type BatchLog struct {
	Lane, Batch string
	Finished    hostabi.Runs
	// Places gives, by a finished run's ID, its place in the order of starting, from 1. It may be nil.
	Places     map[string]int
	Unfinished []Unfinished
	// Total counts all of the batch's items, and Items lists them in order. Either may be left out.
	Total int
	Items []request.Item
	// Earlier are the runs to learn from. Those of this lane are its earlier batches.
	Earlier hostabi.Runs
}
