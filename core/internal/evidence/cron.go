package evidence

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/eta/eta/core/internal/order"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

const (
	// hermes-eta's figures: how many executions count, and the silence after which a run is quiet.
	cronExecutions, quietAfter = 50, 60 * 60
	// stoppedAfter is five missed ticks of the scheduler. Chosen.
	stoppedAfter = 5 * 60
	// A next run more than a century off is a fault in the file, and counts as unknown.
	latestNextRun = 100 * 365 * 24 * 60 * 60
)

// Cron is one scheduled job.
type Cron struct {
	// Found is false when there is no such job; Nearest may be the one meant.
	Found   bool
	Nearest string
	Runs    []hostabi.Run
	Skipped int
	// Running counts the executions in progress, and Quiet those that have shown no progress for an hour.
	Running, Quiet int
	// Stalled says that one has lasted so long that it is probably dead.
	Stalled, Paused bool
	// NextRunAt is zero when no run is scheduled.
	NextRunAt hostabi.Instant
	// Silent is for how long the scheduler has shown no sign of life, once that is too long.
	Silent float64
}

func (s Source) addCron(work *Work) error {
	asked := work.Args.CronJob
	work.Name = cmp.Or(work.Name, "cron:"+asked)
	stored, err := s.host.Cron(hostabi.CronQuery{Job: asked})
	if errors.Is(err, hostabi.ErrUnavailable) {
		work.CronUnavailable = err
		return nil
	} else if err != nil {
		return hostError("the cron job", err)
	}
	job, cron, err := findJob(stored.Jobs, asked)
	if work.Cron = cron; err != nil || !cron.Found {
		return err
	}
	now := hostabi.InstantOf(s.Now)
	cron.Paused = !request.Or(job.Enabled, true) && job.State != "completed" || job.State == "paused" || job.PausedAt != 0
	if !cron.Paused && job.State != "completed" && job.NextRunAt > 0 && job.NextRunAt < now+latestNextRun {
		cron.NextRunAt = job.NextRunAt
	}
	if silent := float64(now - stored.HeartbeatAt); stored.HeartbeatAt > 0 && silent > stoppedAfter {
		cron.Silent = silent
	}
	for _, execution := range latest(job.Executions) {
		s.addExecution(work, execution)
	}
	sortRuns(cron.Runs)
	cron.Stalled = cron.Quiet > 0 && stalled(slices.Max(work.Running), cron.Runs)
	work.Runs, work.Sources = append(work.Runs, cron.Runs...), append(work.Sources, "cron")
	work.Items, work.Counted = work.Items+max(cron.Running, 1), true
	return nil
}

// findJob looks as Hermes does: by exact id, then by name in any case.
func findJob(jobs []hostabi.CronJob, asked string) (hostabi.CronJob, *Cron, error) {
	var found hostabi.CronJob
	var names, matches []string
	for _, job := range jobs {
		if job.ID == asked {
			return job, &Cron{Found: true}, nil
		}
		if names = append(names, job.Name, job.ID); strings.EqualFold(job.Name, asked) {
			found, matches = job, append(matches, job.ID)
		}
	}
	switch len(matches) {
	case 0:
		return found, &Cron{Nearest: request.Nearest(asked, names)}, nil
	case 1:
		return found, &Cron{Found: true}, nil
	}
	return found, nil, request.Errorf(request.InvalidArgument, "cron_job %q is the name of %d jobs; give one of their ids: %.200s", asked, len(matches), strings.Join(matches, ", "))
}

func latest(executions []hostabi.Execution) []hostabi.Execution {
	executions = slices.Clone(executions)
	order.Sort(executions, func(a, b hostabi.Execution) int { return cmp.Compare(b.ClaimedAt, a.ClaimedAt) })
	return executions[:min(len(executions), cronExecutions)]
}

func (s Source) addExecution(work *Work, execution hostabi.Execution) {
	cron, now, start := work.Cron, hostabi.InstantOf(s.Now), cmp.Or(execution.StartedAt, execution.ClaimedAt)
	switch execution.Status {
	case "claimed", "running":
		cron.Running, work.Running = cron.Running+1, append(work.Running, max(float64(now-start), 0))
		if now-cmp.Or(execution.ProgressAt, start) > quietAfter {
			cron.Quiet++
		}
	case "completed", "failed", "unknown":
		// An execution with no end still has an outcome.
		run := hostabi.Run{StartedAt: start, DurationSeconds: float64(cmp.Or(execution.FinishedAt, start) - start), Success: execution.Status == "completed"}
		if start > 0 && s.possible(run) {
			cron.Runs = append(cron.Runs, run)
		} else {
			work.Impossible++
		}
	default:
		cron.Skipped++
	}
}
