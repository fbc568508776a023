package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/core/internal/verdict"
)

const (
	noETA, noETAYet = "No honest ETA: ", "No honest ETA yet: "
	nothingLeft     = "Nothing is left to run."
	overAYear       = "this work would take more than a year."
)

func (e estimate) headline() string {
	if e.Refusal == verdict.NothingLeft {
		return nothingLeft
	}
	var mistyped, rough, waits string
	if e.work.Nearest != "" {
		mistyped = noSuchLane(e.work.Name, e.work.Nearest)
	}
	if e.waitingOn != "" {
		waits = "Clock starts when " + strings.TrimRight(e.waitingOn, ". ") + "."
	}
	if e.Refusal != 0 {
		return sentences(waits, mistyped, e.refusal(), e.cronIdleWords())
	}
	if e.Rough {
		rough = "Rough guess:"
	}
	return sentences(mistyped, rough, waits, e.finish(), e.oddsInWords(), e.chanceInWords(), e.usageStop(),
		e.grounds(), e.tasksLeftOut(), e.coverage(), e.decider(), e.cronIdleWords())
}

func sentences(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}

func noSuchLane(lane, nearest string) string {
	return fmt.Sprintf("Lane %q has no runs.", lane) + didYouMean(nearest)
}

func didYouMean(nearest string) string {
	if nearest == "" {
		return ""
	}
	return fmt.Sprintf(" Did you mean %q?", nearest)
}

func (e estimate) finish() string {
	if e.waitingOn != "" {
		return fmt.Sprintf("After that: %s to %s.", formulaDuration(e.Likely), formulaDuration(e.Worst))
	}
	return e.span(e.after(e.Likely), e.after(e.Worst))
}

func (e estimate) usageStop() string {
	if e.Resumes == 0 {
		return ""
	}
	return "That allows for a usage limit, which is likely to stop the work until " + e.moment(e.after(e.Resumes)) + "."
}

func (e estimate) grounds() string {
	restsOn := "This work has no finished run yet, so the range rests only on "
	if e.runsLastedNoTime() {
		restsOn = "This work's latest runs lasted 0 s, which shows no length, so the range rests only on "
	}
	switch {
	case e.Origin == verdict.FromElapsed:
		return restsOn + "how long the current run has been going (" + formulaDuration(e.work.Running[0]) + ")."
	case e.Origin == verdict.FromOtherLanes:
		return restsOn + count(e.OtherRuns, "run") + " in other lanes."
	case e.Origin == verdict.FromGuess:
		return e.guessGrounds()
	case e.Origin == verdict.FromArgument:
		return ""
	case e.Wide:
		return "Based on " + count(e.RunsUsed, "run") + ", so the worst case is wide."
	}
	return "Based on " + count(e.RunsUsed, "run") + "."
}

func (e estimate) runsLastedNoTime() bool {
	return e.work.Stats.Count > 0 && e.work.Stats.Typical == 0
}

func (e estimate) guessGrounds() string {
	guess := "a guess of " + formulaDuration(e.work.Guess)
	if e.work.Guess == 0 {
		return "Based only on the items' guesses: this lane has no finished run to correct them."
	}
	if e.Guesses == 0 {
		return "Based only on " + guess + ": this lane has too few earlier guesses to correct it."
	}
	return fmt.Sprintf("Based on %s, corrected by how %d earlier %s turned out.", guess, e.Guesses, agree(e.Guesses, "guess", "guesses"))
}

func (e estimate) refusal() string {
	const none, mend = noETA, " Mend what is failing, then ask again."
	switch e.Refusal {
	case verdict.CapIsZero:
		return none + "a daily run cap of 0 lets nothing start."
	case verdict.FailureStreak:
		if lane := e.otherFailingLane(); lane != "" {
			return fmt.Sprintf("%sthe last %d runs of lane %s all failed.%s", none, e.Streak, lane, mend)
		}
		return fmt.Sprintf("%sthe last %d runs all failed.%s", none, e.Streak, mend)
	case verdict.RarelySucceeds:
		return fmt.Sprintf("%sonly %s of %s succeed.%s", none, percent(e.Rate), e.whoseRuns(), mend)
	case verdict.CappedForAYear:
		return none + "the daily run cap stretches this work over more than a year."
	case verdict.RunExceedsWindow:
		return none + "one run needs more than a whole usage window, so none can start."
	case verdict.WindowsForAYear:
		return none + "the usage limits stretch this work over more than a year."
	case verdict.OverAYear:
		return none + overAYear
	case verdict.BehindFailures:
		return fmt.Sprintf("%sthis work waits for %s, whose runs keep failing.%s", none, e.FailingLane, mend)
	case verdict.NotDispatched:
		return none + cmp.Or(firstFew(undispatched(e.work.Kanban)), "a task that this work waits for is held too") + ". It will not get done as things stand."
	case verdict.Stalled:
		return none + "the run " + stalledWords + "."
	case verdict.Uncounted:
		return sentences(noETAYet+"nothing says how much is left.", e.whyUncounted())
	default:
		finished := "one finished run"
		if e.runsLastedNoTime() {
			finished += " longer than 0 s"
		}
		return noETAYet + "nothing shows how long a run takes. It needs " + finished + ", a typical run " +
			"length, or a run that has been going for a minute or more."
	}
}

// needs lists the arguments of which any one would turn the refusal into a time.
func (e estimate) needs() []string {
	switch {
	case e.Refusal == verdict.NoLength:
		return []string{"avg_run_minutes", "running_minutes"}
	case e.Refusal == verdict.Uncounted && e.work.Kanban == nil && e.work.Cron == nil:
		return []string{"remaining_items"}
	}
	return nil
}

func (e estimate) whyUncounted() string {
	switch {
	case e.work.Kanban != nil:
		return noSuchAssignee(e.work.Kanban)
	case e.work.Cron != nil:
		return e.noSuchJob()
	case e.work.Batch != nil:
		return e.unknownBatch()
	}
	return ""
}

// otherFailingLane quotes the lane that keeps failing, unless it is the one that was asked about.
func (e estimate) otherFailingLane() string {
	if e.FailingLane == "" || e.FailingLane == e.work.Plan.Lanes[plan.Own].Name {
		return ""
	}
	return quoted(e.FailingLane)
}

func (e estimate) whoseRuns() string {
	switch {
	case e.otherFailingLane() != "":
		return "the runs of lane " + e.otherFailingLane()
	case e.Origin == verdict.FromOtherLanes && e.work.Stats.Count == 0 && e.work.SuccessRate == nil:
		return "runs in other lanes"
	case e.work.Name == "" || e.work.Kanban == nil && len(e.work.Plan.Lanes) > 1 && e.Spread != nil:
		return "runs"
	}
	return e.work.Name + " runs"
}

func (e estimate) restsOn() string {
	var parts []string
	if e.RateKnown {
		parts = append(parts, percent(e.Observed)+" of "+e.whoseRuns()+" succeed")
	}
	parts = append(parts, "typical run "+formulaDuration(e.Typical), count(e.AtOnce, "lane"))
	if running := len(e.work.Running); running > 0 {
		parts = append(parts, fmt.Sprintf("%d running now", running))
	}
	if e.work.Ahead > 0 {
		parts = append(parts, fmt.Sprintf("%d queued ahead", e.work.Ahead))
	}
	return strings.Join(parts, ", ") + "."
}
