package wording

import (
	"fmt"
	"time"

	"github.com/eta/eta/core/internal/forecast"
	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/verdict"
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
	// NextRunAt is nil with no run scheduled. The others are when that run should finish, for an idle job.
	NextRunAt    *string `json:"next_run_at"`
	NextLikelyAt *string `json:"next_likely_at"`
	NextWorstAt  *string `json:"next_worst_at"`
	// The same two times, in seconds from now.
	NextLikelySeconds *float64 `json:"next_likely_seconds,omitempty"`
	NextWorstSeconds  *float64 `json:"next_worst_seconds,omitempty"`
}

func (e estimate) cronNumbers() *CronNumbers {
	cron := e.work.Cron
	if cron == nil || !cron.Found {
		return nil
	}
	all := history.Summarise(cron.Runs)
	numbers := &CronNumbers{
		Succeeded:        all.Successes,
		Failed:           all.Count - all.Successes,
		Skipped:          cron.Skipped,
		MedianRunMinutes: medianMinutes(all),
		Quiet:            cron.Quiet > 0,
		Paused:           cron.Paused,
	}
	if cron.NextRunAt > 0 {
		numbers.NextRunAt = new(iso(e.nextRun()))
	}
	if e.work.Scheduled && e.Refusal == 0 {
		next := e.rangeOf(e.NextLikely, e.NextWorst)
		numbers.NextLikelyAt = next.LikelyAt
		numbers.NextWorstAt = next.WorstAt
		numbers.NextLikelySeconds = next.LikelySeconds
		numbers.NextWorstSeconds = next.WorstSeconds
	}
	return numbers
}

func (e estimate) nextRun() time.Time {
	return e.work.Cron.NextRunAt.Time().In(e.now.Location()).Round(time.Second)
}

func (e estimate) cronIdle() bool {
	return e.work.Cron != nil && e.work.Cron.Found && len(e.work.Running) == 0
}

func (e estimate) cronSubject() string {
	job := named(e.work.Cron.Name)
	switch items := e.work.Items; {
	case e.work.Scheduled:
		return fmt.Sprintf("the next run of %s, %s", job, e.due())
	case e.cronIdle() && len(e.work.Plan.Allowances) > 0:
		return fmt.Sprintf("%s of %s, if due now", count(items, "run"), job)
	case e.cronIdle():
		return fmt.Sprintf("%s of %s, %s", count(items, "run"), job, agree(items, "once started", "back to back"))
	case items == 1:
		return "this run of " + job
	default:
		return count(items, "run") + " of " + job
	}
}

func (e estimate) due() string {
	if e.work.Plan.Opens == 0 {
		return "due now"
	}
	return "due at " + e.moment(e.nextRun())
}

// cronIdleWords follows a refusal.
func (e estimate) cronIdleWords() string {
	switch {
	case !e.cronIdle() || e.work.Cron.Paused:
		return ""
	case e.lacksData() && e.work.Scheduled:
		return "The next run is " + e.due() + "."
	}
	return "The job is not running now."
}

func (e estimate) noSuchJob() string {
	return "there is no cron job " + quoted(e.work.Cron.Asked) + "." + didYouMean(e.work.Cron.Nearest)
}

func (e estimate) noteCron(noted *Noted) {
	if reason := e.work.CronUnavailable; reason != nil {
		noted.note("cron_unavailable", "Cron jobs were not read: %v.", reason)
	}
	cron := e.work.Cron
	if cron == nil {
		return
	}
	if !cron.Found && e.work.Counted && e.missingSource() == "" {
		noted.note("unknown_job", "%s", capital(e.noSuchJob()))
	}
	noted.noteUnparsed(cron.Unparsed)
	if cron.Quiet > 0 && e.Refusal != verdict.Stalled && (e.Risk != verdict.RiskQuiet || e.Method == forecast.Formula) {
		noted.note("run_quiet", quietWords)
	}
	if streak := e.work.Stats.Streak; streak >= history.FailingStreak && e.Refusal == 0 {
		noted.note("cron_failing", "The last %s all failed, so the next may end without doing its job.", count(streak, "run"))
	}
	if cron.Paused {
		noted.note("cron_paused", "The job is paused, so it will not run again until it is resumed.")
	}
	if cron.Silent > 0 {
		noted.note("scheduler_stopped", "The scheduler looks stopped: its last sign of life was %s. "+
			"No run starts until the Hermes gateway is running.", Ago(cron.Silent))
	}
	if e.Refusal == 0 && e.work.Items > max(len(cron.Running), 1) {
		noted.note("schedule_ignored", "The range counts running time only, not the waits between scheduled runs.")
	}
}

const quietWords = "The run has shown no progress for over an hour."
