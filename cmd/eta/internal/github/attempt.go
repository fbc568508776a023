package github

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

// fewestAlike is how many earlier runs must have skipped the same jobs for the others to be set aside.
const fewestAlike = 3

// attempt is a run, its jobs and its forecast at one poll.
type attempt struct {
	run
	jobs   []job
	answer core.Answer
}

// forecast asks the core about the run as a batch under way.
func (w *Watcher) forecast(a attempt, history hostabi.Runs, now time.Time) (core.Answer, error) {
	file, err := w.read(a.run, a.jobs)
	if err != nil {
		return core.Answer{}, err
	}
	if a.Attempt > 1 {
		closeGapBefore(hostabi.InstantOf(a.StartedAt), file.Runs)
	}
	file.Runs = append(a.precedents(history), file.Runs...)
	args := core.EstimateArgs{
		Lane: a.lane(), Batch: a.batch(), Items: []core.Item{}, RetryFailures: new(false),
		Deadline: w.deadline, Curve: true, Progress: true,
	}
	request, err := core.EstimateRequest(file, args, now)
	if err != nil {
		return core.Answer{}, err
	}
	request.Overrides.Now = new(hostabi.InstantOf(now))
	return core.Estimate(w.host, request)
}

// closeGapBefore moves the jobs that a re-run kept from an earlier attempt, so that they end as it starts.
// Otherwise the hours between the attempts would count as a delay within the batch.
func closeGapBefore(start hostabi.Instant, finished hostabi.Runs) {
	gap := hostabi.Instant(math.Inf(1))
	for _, job := range finished {
		if job.StartedAt < start {
			gap = min(gap, start-job.StartedAt-hostabi.Instant(job.DurationSeconds))
		}
	}
	for i := range finished {
		if finished[i].StartedAt < start {
			finished[i].StartedAt += gap
		}
	}
}

// precedents is the history without the jobs that this run has skipped or cancelled, which the core would await.
// It prefers runs that skipped the same jobs, since those show when the other jobs start.
func (a attempt) precedents(history hostabi.Runs) hostabi.Runs {
	dropped := a.jobNames(job.dropped)
	isDropped := func(past hostabi.Run) bool {
		return slices.ContainsFunc(dropped, func(name string) bool { return standsFor(name, past.Item) })
	}
	history = slices.DeleteFunc(slices.Clone(history), func(past hostabi.Run) bool { return past.Batch == a.batch() })
	all, unlike := map[string]bool{}, map[string]bool{}
	for _, past := range history {
		all[past.Batch] = true
		if isDropped(past) {
			unlike[past.Batch] = true
		}
	}
	if len(all)-len(unlike) >= fewestAlike {
		return slices.DeleteFunc(history, func(past hostabi.Run) bool { return unlike[past.Batch] })
	}
	return slices.DeleteFunc(history, isDropped)
}

// standsFor matches a skipped job to earlier ones. GitHub lists a skipped matrix or called workflow once,
// with the placeholders still in its name.
func standsFor(name, item string) bool {
	before, _, unfilled := strings.Cut(name, "${{")
	if unfilled {
		return before != "" && strings.HasPrefix(item, before)
	}
	return item == name || strings.HasPrefix(item, name+" (") || strings.HasPrefix(item, name+" / ")
}

func (j job) ran() bool     { return j.Conclusion == "success" || j.failed() }
func (j job) failed() bool  { return fails(j.Conclusion) }
func (j job) dropped() bool { return j.Status == "completed" && !j.ran() }
func (j job) held() bool    { return j.Status == "waiting" }
func (j job) queued() bool {
	return j.Status == "queued" || j.Status == "pending" || j.Status == "requested"
}

func (a attempt) jobNames(is func(job) bool) (names []string) {
	for _, job := range a.jobs {
		if is(job) {
			names = append(names, job.Name)
		}
	}
	return names
}

// held is true while the run, or one of its jobs, waits for a person or an environment's rule.
func (a attempt) held() bool {
	return a.needsApproval() || a.Status == "waiting" || slices.ContainsFunc(a.jobs, job.held)
}

func (a attempt) usualJobsEnded() bool { return a.answer.Status == "done" }

// red is true once the run cannot be green.
func (a attempt) red() bool { return a.over() && !passes(a.Conclusion) }

// progress counts the jobs of a run that is over, for which there is no forecast.
func (a attempt) progress() core.BatchProgress {
	if !a.over() && a.answer.Progress != nil {
		return *a.answer.Progress
	}
	ran := len(a.jobNames(job.ran))
	return core.BatchProgress{Done: ran, Failed: len(a.jobNames(job.failed)), Total: ran, Share: 1}
}
