package hermes

import (
	"cmp"
	"slices"
	"sort"
	"strings"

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
	// Asked is the id or name that was given, and Name what people call the job.
	Asked, Name string
	// Found is false when there is no such job; Nearest may be the one meant.
	Found   bool
	Nearest string
	// A crash has no length in Runs, and has one in SimulationRuns.
	Runs, SimulationRuns []hostabi.Run
	crashes              crashes
	// Skipped executions say nothing of the job, and Impossible ones cannot be true.
	Skipped, Impossible int
	// Running holds the seconds that each execution in progress has lasted. Quiet counts those that have
	// shown no progress for an hour.
	Running []float64
	Quiet   int
	// Stalled says that one has lasted so long that it is probably dead.
	Stalled, Paused bool
	// NextRunAt is zero when no run is scheduled.
	NextRunAt hostabi.Instant
	// Silent is for how long the scheduler has shown no sign of life, once that is too long.
	Silent float64
	// Unparsed describes the values that the host could not understand.
	Unparsed []string
}

// ReadCron finds a job by its id or name, and applies Hermes's rules to it.
func ReadCron(stored hostabi.Cron, asked string, now hostabi.Instant) (*Cron, error) {
	job, cron, err := findJob(stored.Jobs, asked)
	if err != nil {
		return nil, err
	}
	cron.Asked = asked
	cron.Name = cmp.Or(job.Name, asked)
	cron.Unparsed = slices.Concat(job.Unparsed, stored.Unparsed)
	if !cron.Found {
		return cron, nil
	}
	disabled := !request.Or(job.Enabled, true) && job.State != "completed"
	cron.Paused = disabled || job.State == "paused" || job.PausedAt != 0
	if !cron.Paused && job.State != "completed" && job.NextRunAt > 0 && job.NextRunAt < now+latestNextRun {
		cron.NextRunAt = job.NextRunAt
	}
	if silent := float64(now - stored.HeartbeatAt); stored.HeartbeatAt > 0 && silent > stoppedAfter {
		cron.Silent = silent
	}
	for _, execution := range latest(job.Executions) {
		cron.addExecution(execution, now)
	}
	cron.SimulationRuns = cron.crashes.addStandIns(cron.Runs)
	cron.Runs = cron.crashes.addOutcomes(cron.Runs)
	cron.Stalled = cron.Quiet > 0 && stalled(slices.Max(cron.Running), cron.Runs)
	return cron, nil
}

// NextStart is the time until the schedule starts the job. It reports false when nothing will.
func (c *Cron) NextStart(now hostabi.Instant) (seconds float64, scheduled bool) {
	if c.NextRunAt == 0 || c.Silent > 0 {
		return 0, false
	}
	return max(float64(c.NextRunAt-now), 0), true
}

// findJob looks as Hermes does: by exact id, then by name in any case.
func findJob(jobs []hostabi.CronJob, asked string) (hostabi.CronJob, *Cron, error) {
	var found hostabi.CronJob
	var names, matches []string
	for _, job := range jobs {
		if job.ID == asked {
			return job, &Cron{Found: true}, nil
		}
		names = append(names, job.Name, job.ID)
		if strings.EqualFold(job.Name, asked) {
			found = job
			matches = append(matches, job.ID)
		}
	}
	switch len(matches) {
	case 0:
		return found, &Cron{Nearest: request.Nearest(asked, names)}, nil
	case 1:
		return found, &Cron{Found: true}, nil
	}
	return found, nil, request.Errorf(request.InvalidArgument, "%s %q is the name of %d jobs; give one of their ids: %.200s",
		request.Arg("cron_job"), asked, len(matches), strings.Join(matches, ", "))
}

func latest(executions []hostabi.Execution) []hostabi.Execution {
	executions = slices.Clone(executions)
	sort.SliceStable(executions, func(a, b int) bool { return executions[a].ClaimedAt > executions[b].ClaimedAt })
	return executions[:min(len(executions), cronExecutions)]
}

func (c *Cron) addExecution(execution hostabi.Execution, now hostabi.Instant) {
	start := cmp.Or(execution.StartedAt, execution.ClaimedAt)
	switch execution.Status {
	case "claimed", "running":
		c.Running = append(c.Running, max(float64(now-start), 0))
		if now-cmp.Or(execution.ProgressAt, start) > quietAfter {
			c.Quiet++
		}
	case "completed", "failed", "unknown":
		// An execution with no end still has an outcome.
		length := float64(cmp.Or(execution.FinishedAt, start) - start)
		run := hostabi.Run{StartedAt: start, DurationSeconds: length, Success: execution.Status == "completed"}
		switch {
		case start <= 0 || request.FlawOf(run, now) != request.NoFlaw:
			c.Impossible++
		case execution.Status == "unknown":
			c.crashes = append(c.crashes, run)
		default:
			c.Runs = append(c.Runs, run)
		}
	default:
		c.Skipped++
	}
}
