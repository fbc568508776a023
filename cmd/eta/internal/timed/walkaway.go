package timed

import (
	"time"

	"github.com/eta/eta/cmd/eta/internal/notify"
	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/core"
)

const forecastEvery = 3 * time.Second

// odds is a forecast of the command against its deadline. It is zero without a deadline or a history.
type odds struct {
	chance  *float64
	worstAt time.Time
}

func (t *runTracker) renewOdds() {
	if t.host == nil || t.command.Deadline.IsZero() || time.Since(t.forecastAt) < forecastEvery {
		return
	}
	t.forecastAt = time.Now()
	worked := time.Duration(core.EstimateReadout(t.latest().view, t.forecastAt).WorkedMs) * time.Millisecond
	answer, err := core.Estimate(countdownHost{t.host, t.forecastAt, worked}, core.Request[core.EstimateArgs]{Args: core.EstimateArgs{
		Lane: t.start.Lane, Items: []core.Item{{Item: t.start.Item, Tags: t.start.Tags, RunningMinutes: new(worked.Minutes())}},
		RetryFailures: new(false), Deadline: t.command.Deadline.Format(time.RFC3339Nano),
	}})
	renewed := odds{chance: answer.ChanceByDeadline}
	if err == nil && answer.WorstAt != nil {
		renewed.worstAt, _ = time.Parse(time.RFC3339, *answer.WorstAt) // the core wrote it
	}
	t.learn(func(known *knowledge) { known.odds = renewed })
}

// chance is nil once the run has outlived its countdown, as its history then says little of it.
func (k knowledge) chance(now time.Time) *float64 {
	if core.EstimateReadout(k.view, now).State == "over" {
		return nil
	}
	return k.odds.chance
}

// remark says how the run stands to its deadline, if it has one.
func (r *timedRun) remark(now time.Time) string {
	if r.Deadline.IsZero() {
		return ""
	}
	deadline := term.ShortMoment(r.Deadline, now.In(r.Zone))
	chance := r.tracker.latest().chance(now)
	switch {
	case now.After(r.Deadline):
		return "late for " + deadline
	case chance == nil:
		return "due " + deadline
	}
	return core.FormatPercent(*chance) + " by " + deadline
}

// warnIfLate tells the notifier while the run looks late or stuck. That acts only the first time.
func (r *timedRun) warnIfLate(now time.Time) {
	known := r.tracker.latest()
	unlikely := known.odds.chance != nil && *known.odds.chance < 0.5
	var event notify.Event
	switch {
	case core.EstimateReadout(known.view, now).State == "over":
		event = notify.Stuck
	case !r.Deadline.IsZero() && (unlikely || now.After(r.Deadline)):
		event = notify.Late
	default:
		return
	}
	facts := r.facts(event, now)
	if !now.After(r.Deadline) {
		facts.Chance = known.chance(now)
	}
	if left := core.EstimateReadout(known.view, now).LeftMs; left > 0 {
		facts.LikelyAt = now.Add(time.Duration(left) * time.Millisecond)
		facts.WorstAt = known.odds.worstAt
	}
	r.notifier.Late(facts)
}

func (r *timedRun) notifyEnd(end ending, code int) {
	events := map[string]notify.Event{"ok": notify.Done, "failed": notify.Failed, "stopped": notify.Stopped}
	facts := r.facts(events[end.outcome], end.at)
	facts.ExitCode = &code
	r.notifier.Ended(facts)
}

func (r *timedRun) facts(event notify.Event, now time.Time) notify.Facts {
	return notify.Facts{
		Event: event, Name: r.tracker.latest().view.Label, Now: now.In(r.Zone), Elapsed: now.Sub(r.startedAt), Deadline: r.Deadline,
	}
}
