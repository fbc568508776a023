package wording

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/eta/eta/core/internal/forecast"
	"github.com/eta/eta/core/internal/verdict"
)

// formulaDuration writes a length as hermes-eta does.
func formulaDuration(seconds float64) string {
	minutes := math.Round(seconds / minute)
	switch {
	case seconds == 0:
		return "0 s"
	case seconds < minute-0.5:
		return fmt.Sprintf("%.0f s", max(math.Round(seconds), 1))
	case minutes < 90:
		return fmt.Sprintf("%.0f min", minutes)
	case minutes < 48*60:
		return fmt.Sprintf("%.1f h", minutes/60)
	}
	return fmt.Sprintf("%.1f days", minutes/(24*60))
}

func (c calendar) formulaMoment(t time.Time) string {
	switch days := c.daysTo(t); {
	case days == 0 || days == 1:
		return c.moment(t)
	case days < week:
		return clock(t) + t.Format(" Mon Jan 2")
	}
	return clock(t) + t.Format(" Jan 2, 2006")
}

func (c calendar) span(likely, worst time.Time) string {
	switch {
	case c.daysTo(likely) != c.daysTo(worst):
		return fmt.Sprintf("Likely %s, %s at worst.", c.formulaMoment(likely), c.formulaMoment(worst))
	case clock(likely) == clock(worst):
		return fmt.Sprintf("Likely around %s.", c.formulaMoment(likely))
	}
	return fmt.Sprintf("Likely between %s and %s.", clock(likely), c.formulaMoment(worst))
}

// formulaHeadline keeps hermes-eta's phrases, as does all of this file.
func (e estimate) formulaHeadline() string {
	finish := e.span(e.after(e.Likely), e.after(e.Worst))
	if e.waitingOn != "" {
		finish = fmt.Sprintf("After that: %s to %s.", formulaDuration(e.Likely), formulaDuration(e.Worst))
	}
	var rough string
	if e.Rough {
		rough = "Rough guess:"
	}
	if e.cronIdle() && e.work.Asked.Method != forecast.Formula && e.waitingOn == "" {
		return sentences(rough, e.formulaNextRun(), e.formulaGrounds())
	}
	return sentences(rough, e.clockStart(), finish, e.formulaGrounds(), e.formulaCronIdle())
}

func (e estimate) formulaGrounds() string {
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
		return e.formulaGuess()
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

func (e estimate) formulaGuess() string {
	guess := "a guess of " + formulaDuration(e.work.Guess)
	if e.Guesses == 0 {
		return "Based only on " + guess + ": this lane has too few earlier guesses to correct it."
	}
	return fmt.Sprintf("Based on %s, corrected by how %d earlier %s turned out.", guess, e.Guesses, agree(e.Guesses, "guess", "guesses"))
}

func (e estimate) formulaRestsOn() string {
	var parts []string
	if e.RateKnown {
		parts = append(parts, formulaPercent(e.ObservedRate)+" of "+e.whoseRuns()+" succeed")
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

func (e estimate) formulaRisk() string {
	switch e.Risk {
	case verdict.RiskOverdue:
		return fmt.Sprintf("%s %s passed the slow mark of %s and may be stuck.",
			count(e.Overdue, "run"), agree(e.Overdue, "has", "have"), formulaDuration(e.SlowMark))
	case verdict.RiskQuiet:
		return quietWords
	case verdict.RiskDailyCap:
		return "The daily run cap runs out, and what is left waits for its reset."
	case verdict.RiskQueue:
		return fmt.Sprintf("%s %s queued ahead of this work.", count(e.work.Ahead, "run"), agree(e.work.Ahead, "is", "are"))
	case verdict.RiskFailures:
		return fmt.Sprintf("About %s of the coming runs are expected to fail and be run again.", formulaPercent(1-e.ExpectedRate))
	case verdict.RiskFewRuns:
		if e.Origin == verdict.FromGuess {
			return "There are too few earlier guesses to show how far off one can be."
		}
		if e.Origin == verdict.FromOtherLanes && e.work.Asked.Method != forecast.Formula {
			return "This work may be nothing like the other lanes'."
		}
		return "There are too few runs to show how slow one can be."
	default:
		return "Runs take longer than usual."
	}
}

// formulaNextRun leads with an idle job's real finish, unless the formula was asked for by name.
func (e estimate) formulaNextRun() string {
	if !e.work.Scheduled {
		return fmt.Sprintf("The job is not running now. Once it starts: %s to %s.", formulaDuration(e.Likely), formulaDuration(e.Worst))
	}
	return "The next run is " + e.due() + ". " + e.span(e.after(e.NextLikely), e.after(e.NextWorst))
}

func (e estimate) formulaCronIdle() string {
	if !e.cronIdle() {
		return ""
	}
	words := "The job is not running now, so this is how long it takes once it starts, not when its schedule fires."
	if len(e.work.Plan.Allowances) > 0 {
		words = "The job is not running now, so this is for a run that is due now, and includes any wait for a limit."
	}
	if !e.work.Scheduled {
		return words
	}
	return fmt.Sprintf("%s Its next run is due at %s and should be done by %s (%s at worst).",
		words, e.formulaMoment(e.nextRun()), e.formulaMoment(e.after(e.NextLikely)), e.formulaMoment(e.after(e.NextWorst)))
}

func formulaPercent(share float64) string { return fmt.Sprintf("%.0f%%", share*100) }
