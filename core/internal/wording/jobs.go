package wording

import (
	"cmp"
	"slices"
	"time"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/forecast"
	"github.com/eta/eta/core/internal/verdict"
)

// Jobs lists a scheduler's jobs, those that will be done soonest first.
type Jobs struct {
	Jobs []Job `json:"jobs"`
	// Unlisted counts the jobs past the limit of one list.
	Unlisted int `json:"unlisted,omitempty"`
	Noted
}

// Job is a cron job. Its range is for the run in progress, or else the next one.
type Job struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	State string `json:"state" enum:"running,stalled,paused,failing,scheduled,idle"`
	// NextRunSeconds is how long until the schedule starts it, or nil when nothing will.
	NextRunSeconds *float64 `json:"next_run_seconds"`
	Range
}

// ListJobs words a scheduler's jobs, given a forecast for each.
func ListJobs(listed evidence.Jobs, forecasts []forecast.Forecast, now time.Time) Jobs {
	jobs := Jobs{Jobs: []Job{}, Unlisted: listed.Unlisted, Noted: noNotes()}
	if listed.Unavailable != nil {
		jobs.note("cron_unavailable", "Cron jobs were not read: %v.", listed.Unavailable)
	}
	for i, job := range listed.Jobs {
		jobs.Jobs = append(jobs.Jobs, jobOf(job, forecasts[i], now))
	}
	if len(listed.Jobs) > 0 && listed.Jobs[0].Cron.Silent > 0 {
		jobs.note("scheduler_stopped", "The scheduler was last seen %s, and no run starts without it.", Ago(listed.Jobs[0].Cron.Silent))
	}
	slices.SortStableFunc(jobs.Jobs, func(a, b Job) int { return cmp.Compare(a.rank(), b.rank()) })
	return jobs
}

func (j Job) rank() float64 {
	return *cmp.Or(j.LikelySeconds, new(float64(maxOffset)))
}

func jobOf(listed evidence.Job, made forecast.Forecast, now time.Time) Job {
	work := listed.Work
	job := Job{ID: listed.ID, Name: cmp.Or(listed.Name, listed.ID), State: jobState(&work, made.Refusal)}
	if work.Scheduled {
		job.NextRunSeconds = new(seconds(work.Plan.Opens))
	}
	c := calendar{now.In(work.Zone.Location)}
	switch {
	case made.Refusal != 0:
	// It has no range.
	case len(work.Running) > 0:
		job.Range = c.rangeOf(made.Likely, made.Worst)
	case work.Scheduled:
		job.Range = c.rangeOf(made.NextLikely, made.NextWorst)
	}
	return job
}

func jobState(work *evidence.Work, refusal verdict.Refusal) string {
	switch {
	case work.Cron.Stalled:
		return "stalled"
	case len(work.Running) > 0:
		return "running"
	case work.Cron.Paused:
		return "paused"
	case refusal == verdict.FailureStreak || refusal == verdict.RarelySucceeds:
		return "failing"
	case work.Scheduled:
		return "scheduled"
	}
	return "idle"
}

// Lines is the list for a chat.
func (j Jobs) Lines() (lines []string) {
	for _, job := range j.Jobs {
		line := job.Name + ": " + job.State
		if job.State == "scheduled" {
			line = job.Name + ": starts in " + Duration(*job.NextRunSeconds)
		}
		if job.LikelySeconds != nil {
			line += ", even odds of being done in " + Duration(*job.LikelySeconds)
		}
		lines = append(lines, line)
	}
	if j.Unlisted > 0 {
		lines = append(lines, "And "+count(j.Unlisted, "more job")+".")
	}
	if len(lines) == 0 {
		lines = []string{"There are no cron jobs."}
	}
	return append(lines, j.noteLines()...)
}
