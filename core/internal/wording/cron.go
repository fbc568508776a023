package wording

import (
	"fmt"
	"time"

	"github.com/eta/eta/core/internal/history"
)

// CronNumbers count a job's last 50 executions.
type CronNumbers struct {
	Succeeded int `json:"succeeded"`
	Failed    int `json:"failed"`
	Skipped   int `json:"skipped"`
	// MedianRunMinutes is over all of them.
	MedianRunMinutes *float64 `json:"median_run_minutes"`
	// Quiet says that a run in progress has shown no progress for over an hour.
	Quiet  bool `json:"quiet"`
	Paused bool `json:"paused"`
	// NextRunAt is nil with no run scheduled. The other two are when that run should finish, for an idle job.
	NextRunAt    *string `json:"next_run_at"`
	NextLikelyAt *string `json:"next_likely_at"`
	NextWorstAt  *string `json:"next_worst_at"`
}

func (e estimate) cronNumbers() *CronNumbers {
	cron := e.work.Cron
	if cron == nil || !cron.Found {
		return nil
	}
	all := history.Summarise(cron.Runs)
	numbers := &CronNumbers{
		Succeeded: all.Successes, Failed: all.Count - all.Successes, Skipped: cron.Skipped,
		MedianRunMinutes: medianMinutes(all), Quiet: cron.Quiet > 0, Paused: cron.Paused,
	}
	if cron.NextRunAt > 0 {
		numbers.NextRunAt = new(iso(e.nextRun()))
	}
	if likely, worst, known := e.nextFinish(); known {
		numbers.NextLikelyAt, numbers.NextWorstAt = new(iso(likely)), new(iso(worst))
	}
	return numbers
}

func (e estimate) nextRun() time.Time {
	return e.work.Cron.NextRunAt.Time().In(e.now.Location()).Round(time.Second)
}

func (e estimate) cronIdle() bool {
	return e.work.Cron != nil && e.work.Cron.Found && len(e.work.Running) == 0
}

func (e estimate) nextFinish() (likely, worst time.Time, known bool) {
	return e.after(e.NextLikely), e.after(e.NextWorst), e.work.Scheduled && e.Refusal == 0
}

func (e estimate) cronIdleWords() string {
	switch {
	case !e.cronIdle():
		return ""
	case e.lacksData() && e.work.Scheduled:
		return "The job is not running now. Its next run is due at " + e.moment(e.nextRun()) + "."
	case e.Refusal != 0:
		return "The job is not running now."
	}
	words := "The job is not running now, so this is how long it takes once it starts, not when its schedule fires."
	if len(e.work.Plan.Allowances) > 0 {
		words = "The job is not running now, so this is for a run that is due now, and includes any wait for a limit."
	}
	if likely, worst, known := e.nextFinish(); known {
		words += fmt.Sprintf(" Its next run is due at %s and should be done by %s (%s at worst).", e.moment(e.nextRun()), e.moment(likely), e.moment(worst))
	}
	return words
}

func (e estimate) noSuchJob() string {
	return fmt.Sprintf("There is no cron job %q.", e.work.Cron.Asked) + didYouMean(e.work.Cron.Nearest)
}

func (e estimate) noteCron(noted *Noted) {
	if reason := e.work.CronUnavailable; reason != nil {
		noted.note("cron_unavailable", "Cron jobs were not read: %v.", reason)
	}
	cron := e.work.Cron
	if cron == nil {
		return
	}
	if !cron.Found && e.work.Counted {
		noted.note("unknown_job", "%s", e.noSuchJob())
	}
	noted.noteUnparsed(cron.Unparsed)
	if cron.Quiet > 0 {
		noted.note("run_quiet", "%s", quietWords+".")
	}
	if cron.Paused {
		noted.note("cron_paused", "The job is paused, so it will not run again until it is resumed.")
	}
	if cron.Silent > 0 {
		noted.note("scheduler_stopped", "The scheduler looks stopped: its last sign of life was %s ago. No run starts until the Hermes gateway is running.", Duration(cron.Silent))
	}
	if e.Refusal == 0 && e.work.Items > max(len(cron.Running), 1) {
		noted.note("schedule_ignored", "The range counts running time only, not the waits between scheduled runs.")
	}
}

const quietWords = "The run has shown no progress for over an hour"
