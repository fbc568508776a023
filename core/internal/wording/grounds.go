package wording

import (
	"fmt"
	"math"

	"github.com/eta/eta/core/internal/forecast"
	"github.com/eta/eta/core/internal/verdict"
)

// restsOn says what a run is taken to be like, what is known of the items, and how the work goes.
func (e estimate) restsOn() string {
	if e.Method == forecast.Formula {
		return e.formulaRestsOn()
	}
	runs := joinNonEmpty(", ", e.lengthGrounds(), e.successGrounds())
	return joinNonEmpty("; ", runs, e.precedents(), e.flow()) + "."
}

func (e estimate) lengthGrounds() string {
	typical := Duration(e.Typical)
	switch e.Origin {
	case verdict.FromArgument:
		return "a given run length of " + typical
	case verdict.FromGuess:
		return e.guessGrounds()
	case verdict.FromElapsed:
		return "only how long the current run has been going"
	case verdict.FromOtherLanes:
		if e.Seen > 0 {
			return "only " + count(e.OtherRuns, "run") + " of these items in other lanes"
		}
		return "only " + count(e.OtherRuns, "run") + " in other lanes, typically " + typical
	default:
	}
	runs := count(e.RunsUsed, "run")
	if e.Wide {
		runs = "only " + runs
	}
	switch {
	case e.goesByItems():
		return runs
	case e.Extreme > e.Typical:
		return fmt.Sprintf("%s, typically %s but up to %s", runs, typical, Duration(e.Extreme))
	case e.Extreme > 0:
		return fmt.Sprintf("%s, typically %s but as little as %s", runs, typical, Duration(e.Extreme))
	case e.RunsUsed == 1:
		return runs + ", of " + typical
	}
	return runs + ", typically " + typical
}

// goesByItems reports whether most items have runs of their own, so that the lane's typical length says little of them.
func (e estimate) goesByItems() bool { return 2*e.Seen > e.work.Items }

func (e estimate) guessGrounds() string {
	guess := "a guess of " + Duration(e.work.Guess)
	switch {
	case e.work.Guess == 0:
		return "only the items' guesses"
	case e.Guesses == 0:
		return "only " + guess
	}
	earlier := Count(e.Guesses) + agree(e.Guesses, " earlier guess", " earlier guesses")
	switch {
	case e.Wide:
		return guess + ", corrected by only " + earlier
	case Duration(e.Typical) == Duration(e.work.Guess):
		return guess + ", borne out by " + earlier
	}
	return fmt.Sprintf("%s, corrected to %s by %s", guess, Duration(e.Typical), earlier)
}

// successGrounds gives one rate: the one seen, unless the forecast goes by a very different one.
func (e estimate) successGrounds() string {
	switch {
	case !e.RateKnown:
		return ""
	case e.statesExpectedRate():
		return Percent(e.ExpectedRate) + " expected to succeed"
	case e.work.SuccessRate != nil:
		return Percent(e.ObservedRate) + " taken to succeed"
	case e.ObservedRate == 0:
		return agree(e.RunsUsed, "which failed", "none succeeded")
	case e.RunsUsed == 1:
		return ""
	}
	return Percent(e.ObservedRate) + " succeed"
}

// From manyRuns on, the rate seen would mislead when the expected one is rateChange off it, or when retries are
// the risk and failures are expected to be moreFailures times as common. Chosen.
const manyRuns, rateChange, moreFailures = 20, 0.25, 4

func (e estimate) statesExpectedRate() bool {
	rarelyFailed := e.Risk == verdict.RiskFailures && 1-e.ExpectedRate >= moreFailures*(1-e.ObservedRate)
	return e.rateChanged() || (rarelyFailed && e.Finishes != nil && e.RunsUsed >= manyRuns)
}

func (e estimate) rateChanged() bool {
	return e.Finishes != nil && e.RunsUsed >= manyRuns && math.Abs(e.ExpectedRate-e.ObservedRate) >= rateChange
}

func (e estimate) precedents() string {
	var seen, batches string
	switch items := e.work.Items; {
	case e.Named == 0:
	case e.Seen == 0:
		seen = agree(items, "the item is new", "all items are new")
	case e.Seen >= items:
		seen = agree(items, "the item has run before", "all items have run before")
	default:
		seen = Count(e.Seen) + " of the items " + agree(e.Seen, "has", "have") + " run before"
	}
	if batch := e.work.Batch; batch != nil && batch.Earlier > 0 {
		batches = Count(batch.Earlier) + agree(batch.Earlier, " earlier batch", " earlier batches")
	}
	return joinNonEmpty(", ", batches, seen)
}

func (e estimate) flow() string {
	var ahead, review string
	if e.work.Ahead > 0 && e.work.Items > 0 {
		ahead = Count(e.work.Ahead) + " queued ahead"
	}
	if e.work.Plan.Review > 0 {
		review = Duration(e.work.Plan.Review) + " of review"
	}
	if width := e.width(); width != "" && len(e.work.Running) > e.AtOnce {
		return joinNonEmpty(", ", e.runningNow(), "then "+width, ahead, review)
	}
	return joinNonEmpty(", ", e.width(), e.runningNow(), ahead, review)
}

func (e estimate) runningNow() string {
	switch running := e.work.Running; len(running) {
	case 0:
		return ""
	case 1:
		return agree(e.work.Items, "", "1 ") + "running for " + Duration(running[0])
	default:
		return Count(len(running)) + " running now"
	}
}

// width is left out when it makes no difference to the work.
func (e estimate) width() string {
	running := len(e.work.Running)
	runs := e.work.Items + e.work.Ahead
	if runs <= max(running, 1) || e.cronIdle() && e.AtOnce == 1 {
		return ""
	}
	switch {
	case e.AtOnce == 1:
		return "one at a time"
	case e.AtOnce > runs:
		return "up to " + Count(e.AtOnce) + " at once"
	}
	return Count(e.AtOnce) + " at once"
}
