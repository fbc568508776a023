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
	runs := joinSaid(", ", e.lengthGrounds(), e.successGrounds())
	return joinSaid("; ", runs, e.precedents(), e.flow()) + "."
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
	case e.Extreme > e.Typical:
		return fmt.Sprintf("%s, typically %s but up to %s", runs, typical, Duration(e.Extreme))
	case e.Extreme > 0:
		return fmt.Sprintf("%s, typically %s but as little as %s", runs, typical, Duration(e.Extreme))
	case e.RunsUsed == 1:
		return runs + ", of " + typical
	}
	return runs + ", typically " + typical
}

func (e estimate) guessGrounds() string {
	guess := "a guess of " + Duration(e.work.Guess)
	switch {
	case e.work.Guess == 0:
		return "only the items' guesses"
	case e.Guesses == 0:
		return "only " + guess
	}
	earlier := Count(e.Guesses) + agree(e.Guesses, " earlier guess", " earlier guesses")
	if Duration(e.Typical) == Duration(e.work.Guess) {
		return guess + ", borne out by " + earlier
	}
	return fmt.Sprintf("%s, corrected to %s by %s", guess, Duration(e.Typical), earlier)
}

// successGrounds gives one rate: the one seen, unless the forecast goes by a very different one.
func (e estimate) successGrounds() string {
	switch {
	case !e.RateKnown:
		return ""
	case e.rateChanged():
		return Percent(e.Rate) + " expected to succeed"
	case e.work.SuccessRate != nil:
		return Percent(e.Observed) + " taken to succeed"
	case e.Observed == 0:
		return "none succeeded"
	case e.RunsUsed == 1:
		return ""
	}
	return Percent(e.Observed) + " succeed"
}

// From manyRuns on, a success rate that is rateChange off the one seen would look like a mistake. Chosen.
const manyRuns, rateChange = 20, 0.25

func (e estimate) rateChanged() bool {
	return e.Spread != nil && e.RunsUsed >= manyRuns && math.Abs(e.Rate-e.Observed) >= rateChange
}

func (e estimate) precedents() string {
	var seen, batches string
	switch items := e.work.Items; {
	case e.Named == 0:
	case e.Seen == 0:
		seen = agree(items, "the item is new", "all items are new")
	case e.Seen >= items:
		seen = agree(items, "the item seen before", "all items seen before")
	default:
		seen = count(e.Seen, "item") + " seen before"
	}
	if batch := e.work.Batch; batch != nil && batch.Earlier > 0 {
		batches = Count(batch.Earlier) + agree(batch.Earlier, " earlier batch", " earlier batches")
	}
	return joinSaid(", ", batches, seen)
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
		return joinSaid(", ", e.runningNow(), "then "+width, ahead, review)
	}
	return joinSaid(", ", e.width(), e.runningNow(), ahead, review)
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
	running, runs := len(e.work.Running), e.work.Items+e.work.Ahead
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
