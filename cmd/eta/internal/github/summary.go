package github

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/eta/eta/cmd/eta/internal/follow"
	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

// summarize gives the status of all the runs together.
func (w *Watcher) summarize(attempts []attempt, now time.Time) (follow.Status, error) {
	// An answer about no work carries the time and the zone, for the cases that have no forecast.
	blank, err := core.Estimate(w.host, core.Request[core.EstimateArgs]{
		Args:    core.EstimateArgs{RemainingItems: new(0)},
		Context: core.Context{Overrides: &core.World{Now: new(hostabi.InstantOf(now)), Runs: hostabi.Runs{}}},
	})
	if err != nil {
		return follow.Status{}, err
	}
	if len(attempts) == 0 {
		return follow.Status{Answer: reworded(blank, "no_data", "No run has appeared for this push yet.")}, nil
	}

	going := slices.DeleteFunc(slices.Clone(attempts), attempt.over)
	status := follow.Status{Ended: len(going) == 0, Notes: remarks(attempts, now)}
	if status.Ended {
		status.Failed = slices.ContainsFunc(attempts, attempt.red)
		status.Answer = reworded(blank, "done", outcome(attempts))
	} else {
		status.Answer = outlook(going, blank, now)
	}
	if len(attempts) > 1 && status.Answer.LikelySeconds != nil {
		ranged := slices.DeleteFunc(going, attempt.usualJobsEnded)
		status.Notes = append(status.Notes, likelyLast(ranged).workflow()+" does most to decide the finish.")
	}
	status.Answer.Progress = progressOf(attempts, now)
	return status, nil
}

func reworded(blank core.Answer, status, text string) core.Answer {
	blank.Status, blank.Answer = status, text
	return blank
}

func outcome(attempts []attempt) string {
	var red []string
	for _, a := range attempts {
		if a.red() {
			red = append(red, a.workflow()+" "+a.ending())
		}
	}
	if len(red) == 0 {
		return "Green."
	}
	return "Not green: " + someOf(red) + "."
}

// outlook answers for the runs that are not over.
func outlook(going []attempt, blank core.Answer, now time.Time) core.Answer {
	for _, a := range going {
		if a.held() {
			answer := reworded(blank, "blocked_on_person", "No honest ETA: "+a.workflow()+" waits for approval. See "+a.URL)
			answer.ClockStartsWhen = new("the run is approved")
			return answer
		}
	}
	going = slices.DeleteFunc(slices.Clone(going), attempt.usualJobsEnded)
	if len(going) == 0 {
		return reworded(blank, "no_data", "The usual jobs have ended, and GitHub has not yet closed the run.")
	}
	for _, a := range going {
		if a.answer.Status == "no_data" {
			return reworded(blank, "no_data", "No honest ETA: "+a.workflow()+" has no finished run to go by.")
		}
		if a.answer.LikelySeconds == nil {
			return a.answer
		}
	}
	if len(going) == 1 {
		return going[0].answer
	}
	return lastToEnd(going, now)
}

// progressOf adds up the runs' progress. Each weighs as much as it has jobs.
func progressOf(attempts []attempt, now time.Time) *core.BatchProgress {
	whole := &core.BatchProgress{Running: []core.RunningItem{}}
	var weights, weightedShares float64
	counted := true
	for _, a := range attempts {
		part := a.progress()
		whole.Done += part.Done
		whole.Failed += part.Failed
		whole.Total += part.Total
		whole.AtOnce += part.AtOnce
		counted = counted && (part.Total > 0 || a.over())

		weight := float64(max(part.Total, 1))
		weights += weight
		weightedShares += weight * part.Share

		whole.ElapsedSeconds = max(whole.ElapsedSeconds, a.elapsed(now).Seconds())
		for _, running := range part.Running {
			if len(attempts) > 1 {
				running.Item = a.workflow() + ": " + running.Item
			}
			whole.Running = append(whole.Running, running)
		}
	}
	whole.Share = weightedShares / weights
	if !counted {
		whole.Total = 0
	}
	return whole
}

// elapsed runs from the attempt's start to now, or to the end of its last job.
func (a attempt) elapsed(now time.Time) time.Duration {
	start := cmp.Or(a.StartedAt, a.CreatedAt)
	if !a.over() {
		return now.Sub(start).Round(time.Second)
	}
	var longest time.Duration
	for _, job := range a.jobs {
		if job.CompletedAt != nil {
			longest = max(longest, job.CompletedAt.Sub(start))
		}
	}
	return longest
}

// remarks has a line for each run with something to add: how it stands among several, and the jobs that are not running.
func remarks(attempts []attempt, now time.Time) (lines []string) {
	for _, a := range attempts {
		var parts []string
		if a.Attempt > 1 {
			parts = append(parts, fmt.Sprintf("attempt %d", a.Attempt))
		}
		switch {
		case len(attempts) == 1 && !a.red():
		case a.over():
			parts = append(parts, a.ending())
		case !a.held() && a.answer.LikelyAt != nil:
			parts = append(parts, "even odds by "+moment(now, *a.answer.LikelySeconds))
		default:
			parts = append(parts, "no ETA")
		}
		list := func(label string, is func(job) bool) {
			if names := a.jobNames(is); len(names) > 0 {
				parts = append(parts, label+": "+someOf(names))
			}
		}
		list("failed jobs", job.failed)
		list("waiting", job.held)
		list("queued", job.queued)
		list("skipped or cancelled", job.dropped)
		if len(parts) > 0 {
			lines = append(lines, a.workflow()+": "+strings.Join(parts, "; ")+".")
		}
	}
	return lines
}

func (r run) ending() string {
	switch r.Conclusion {
	case "success", "neutral":
		return "passed"
	case "failure":
		return "failed"
	case "timed_out":
		return "timed out"
	case "startup_failure":
		return "could not start"
	}
	return "was " + r.Conclusion
}

func someOf(names []string) string {
	const mostNamed = 4
	if len(names) <= mostNamed {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:mostNamed], ", "), len(names)-mostNamed)
}
