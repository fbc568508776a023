package core_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

func minutesAgo(minutes float64) hostabi.Instant {
	return hostabi.InstantOf(noon) - hostabi.Instant(minutes*60)
}

// hourlyJob has run for ten minutes in each of the last 60 hours, but failed in the oldest ten.
func hourlyJob() hostabi.CronJob {
	job := hostabi.CronJob{ID: "abc", Name: "Sweep", NextRunAt: minutesAgo(-30)}
	for hour := 2.0; hour < 62; hour++ {
		run := hostabi.Execution{Status: "completed", ClaimedAt: minutesAgo(hour * 60), FinishedAt: minutesAgo(hour*60 - 10)}
		if hour >= 52 {
			run.Status = "failed"
		}
		job.Executions = append(job.Executions, run)
	}
	return job
}

func TestCronJobs(t *testing.T) {
	running := func(started, progress float64) func(*hostabi.Cron) {
		return func(c *hostabi.Cron) {
			c.Jobs[0].Executions = append(c.Jobs[0].Executions, hostabi.Execution{
				Status:     "running",
				ClaimedAt:  minutesAgo(started),
				ProgressAt: minutesAgo(progress),
			})
		}
	}
	for _, c := range []struct {
		name         string
		change       func(*hostabi.Cron)
		status, says string
		not          string
	}{
		{"idle", func(*hostabi.Cron) {}, "ok", "due at 12:30 PM today and should be done by 12:40 PM", "Note: The scheduler"},
		{"running", running(4, 1), "ok", "12:06 PM", "not running"},
		{"quiet", running(90, 61), "ok", "no progress for over an hour", "not running"},
		{"paused", func(c *hostabi.Cron) { c.Jobs[0].PausedAt = minutesAgo(5) }, "ok", "The job is paused", "due at"},
		{"stopped", func(c *hostabi.Cron) { c.HeartbeatAt = minutesAgo(45) }, "ok", "scheduler looks stopped", "due at"},
		{"failing", func(c *hostabi.Cron) {
			for i, status := range []string{"failed", "missed", "unknown", "cancelled", "failed"} {
				c.Jobs[0].Executions[i].Status = status
			}
		}, "unbounded", "The job is not running now.", "once it starts"},
		{"never run", func(c *hostabi.Cron) { c.Jobs[0].Executions = nil }, "no_data", "No honest ETA yet", "Rough"},
		{"mistyped", func(c *hostabi.Cron) { c.Jobs[0].Name = "Sweeps" }, "no_data", `Did you mean "Sweeps"?`, "Rough"},
	} {
		context := worldAt(noon, "UTC", runsOf("other", 60))
		context.World.Cron = &hostabi.Cron{Jobs: []hostabi.CronJob{hourlyJob()}, HeartbeatAt: minutesAgo(1)}
		c.change(context.World.Cron)
		answer := estimateIn(t, context, core.EstimateArgs{CronJob: "sweep", Method: "formula"})
		if text := strings.Join(answer.Lines(), "\n"); answer.Status != c.status || !strings.Contains(text, c.says) ||
			strings.Contains(text, c.not) {
			t.Errorf("%s: got %s\n%s", c.name, answer.Status, text)
		}
	}
}

func TestCronSimulation(t *testing.T) {
	context := worldAt(noon, "UTC", nil)
	context.World.Cron = &hostabi.Cron{Jobs: []hostabi.CronJob{hourlyJob()}}
	if answer := estimateIn(t, context, core.EstimateArgs{CronJob: "abc", Deadline: "20m"}); *answer.ChanceByDeadline != 0 {
		t.Errorf("a run that starts after the deadline: %s", answer.Answer)
	}
	job := &context.World.Cron.Jobs[0]
	job.Executions = append(job.Executions, hostabi.Execution{Status: "running", ClaimedAt: minutesAgo(300)})
	if answer := estimateIn(t, context, core.EstimateArgs{CronJob: "abc"}); answer.Status != "unbounded" {
		t.Errorf("a dead run: %s", answer.Answer)
	}
}

func TestCronReadsFiftyRunsAndRefusesAnAmbiguousName(t *testing.T) {
	context := worldAt(noon, "UTC", nil)
	context.World.Cron = &hostabi.Cron{Jobs: []hostabi.CronJob{hourlyJob(), {ID: "def", Name: "sweep"}}}
	slices.Reverse(context.World.Cron.Jobs[0].Executions)
	if cron := estimateIn(t, context, core.EstimateArgs{CronJob: "abc"}).KeyNumbers.Cron; cron.Succeeded != 50 || cron.Failed != 0 {
		t.Errorf("got %+v", cron)
	}
	_, err := core.Estimate(nil, core.Request[core.EstimateArgs]{Args: core.EstimateArgs{CronJob: "sweep"}, Context: context})
	if err == nil || !strings.Contains(err.Error(), "abc, def") {
		t.Errorf("got %v", err)
	}
}

func TestAnImpossibleNextRunIsNotPromised(t *testing.T) {
	for next, promised := range map[string]bool{"1799160000": true, "9e11": false, "1e300": false, "-5": false} {
		reply := call(t,
			`{"op":"estimate","args":{"cron_job":"a","avg_run_minutes":5},`+
				`"world":{"now":1799150400,"cron":{"jobs":[{"id":"a","next_run_at":`+next+`}]}}}`)
		if answer, _ := reply["answer"].(string); strings.Contains(answer, "next run is due") != promised {
			t.Errorf("%s: got %v", next, reply)
		}
	}
}
