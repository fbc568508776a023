package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/eta/eta/core/internal/forecast"
)

const (
	noETA, noETAYet = "No honest ETA: ", "No honest ETA yet: "
	nothingLeft     = "Nothing is left to run."
	overAYear       = "this work would take more than a year."
)

func (e estimate) headline() string {
	if e.Refusal == forecast.NothingLeft {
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
	return sentences(mistyped, rough, waits, e.finish(), e.oddsInWords(), e.chanceInWords(), e.grounds(), e.cronIdleWords())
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
		return fmt.Sprintf("After that: %s to %s.", Duration(e.Likely), Duration(e.Worst))
	}
	return e.span(e.after(e.Likely), e.after(e.Worst))
}

func (e estimate) grounds() string {
	restsOn := "This work has no finished run yet, so the range rests only on "
	if e.runsLastedNoTime() {
		restsOn = "This work's latest runs lasted 0 s, which shows no length, so the range rests only on "
	}
	switch {
	case e.Origin == forecast.FromElapsed:
		return restsOn + "how long the current run has been going (" + Duration(e.work.Running[0]) + ")."
	case e.Origin == forecast.FromOtherLanes:
		return restsOn + count(e.work.Others.Window, "run") + " in other lanes."
	case e.Origin == forecast.FromGuess:
		return e.guessGrounds()
	case e.Origin == forecast.FromArgument:
		return ""
	case e.Wide:
		return "Based on " + count(e.RunsUsed, "run") + ", so the worst case is wide."
	}
	return "Based on " + count(e.RunsUsed, "run") + "."
}

func (e estimate) runsLastedNoTime() bool {
	return e.work.Stats.Window > 0 && e.work.Stats.Typical == 0
}

func (e estimate) guessGrounds() string {
	guess := "a guess of " + Duration(*e.work.Args.GuessMinutes*60)
	if e.Guesses == 0 {
		return "Based only on " + guess + ": this lane has too few earlier guesses to correct it."
	}
	return fmt.Sprintf("Based on %s, corrected by how %d earlier %s turned out.", guess, e.Guesses, agree(e.Guesses, "guess", "guesses"))
}

func (e estimate) refusal() string {
	const none, mend = noETA, " Mend what is failing, then ask again."
	switch e.Refusal {
	case forecast.CapIsZero:
		return none + "a daily run cap of 0 lets nothing start."
	case forecast.FailureStreak:
		return fmt.Sprintf("%sthe last %d runs all failed.%s", none, e.work.Stats.Streak, mend)
	case forecast.RarelySucceeds:
		return fmt.Sprintf("%sonly %s of %s succeed.%s", none, percent(e.Rate), e.whoseRuns(), mend)
	case forecast.CappedForAYear:
		return none + "the daily run cap stretches this work over more than a year."
	case forecast.OverAYear:
		return none + overAYear
	case forecast.BehindFailures:
		return fmt.Sprintf("%sthis work waits for %s, whose runs keep failing.%s", none, e.StuckAssignee, mend)
	case forecast.NotDispatched:
		return none + cmp.Or(firstFew(undispatched(e.work.Kanban)), "a task that this work waits for is held too") + ". It will not get done as things stand."
	case forecast.Stalled:
		return none + "the run " + stalledWords + "."
	case forecast.Uncounted:
		return sentences(noETAYet+"nothing says how much is left.", e.whyUncounted())
	default:
		finished := "one finished run"
		if e.runsLastedNoTime() {
			finished += " longer than 0 s"
		}
		return noETAYet + "nothing shows how long a run takes. It needs " + finished + ", a typical run " +
			"length (avg_run_minutes), or a run that has been going for a minute or more (running_minutes)."
	}
}

func (e estimate) whyUncounted() string {
	switch {
	case e.work.Kanban != nil:
		return noSuchAssignee(e.work.Kanban)
	case e.work.Cron != nil:
		return e.noSuchJob()
	}
	return ""
}

func (e estimate) whoseRuns() string {
	switch {
	case e.Origin == forecast.FromOtherLanes && e.work.Stats.Window == 0 && e.work.Args.SuccessRate == nil:
		return "runs in other lanes"
	case e.work.Name == "":
		return "runs"
	}
	return e.work.Name + " runs"
}

func (e estimate) restsOn() string {
	var parts []string
	if e.RateKnown {
		parts = append(parts, percent(e.Observed)+" of "+e.whoseRuns()+" succeed")
	}
	parts = append(parts, "typical run "+Duration(e.Typical), count(e.work.Lanes, "lane"))
	if running := len(e.work.Running); running > 0 {
		parts = append(parts, fmt.Sprintf("%d running now", running))
	}
	if e.work.Ahead > 0 {
		parts = append(parts, fmt.Sprintf("%d queued ahead", e.work.Ahead))
	}
	return strings.Join(parts, ", ") + "."
}
