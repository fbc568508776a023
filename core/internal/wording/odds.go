package wording

import (
	"fmt"
	"math"
	"time"

	"github.com/eta/eta/core/internal/forecast"
	"github.com/eta/eta/core/internal/verdict"
)

// Odds is the part of an answer that only a simulation can give.
type Odds struct {
	QuantileSeconds *Quantiles `json:"quantile_seconds"`
	// DeadlineAt is the deadline as it was understood.
	DeadlineAt       *string  `json:"deadline_at"`
	ChanceByDeadline *float64 `json:"chance_by_deadline"`
	// CurveSeconds holds the 1st to the 99th percentile, when they were asked for.
	CurveSeconds []float64 `json:"curve_seconds,omitempty"`
}

// Quantiles are the seconds by which 10% to 95% of the simulated futures are done.
type Quantiles struct {
	P10 float64 `json:"p10"`
	P50 float64 `json:"p50"`
	P80 float64 `json:"p80"`
	P90 float64 `json:"p90"`
	P95 float64 `json:"p95"`
}

func (e estimate) odds() (odds Odds) {
	if e.Spread == nil {
		return odds
	}
	at := func(share float64) float64 { return seconds(e.Spread.Quantile(share)) }
	odds.QuantileSeconds = &Quantiles{at(0.1), at(0.5), at(0.8), at(0.9), at(0.95)}
	if !e.work.Deadline.IsZero() {
		odds.DeadlineAt, odds.ChanceByDeadline = new(iso(e.work.Deadline)), new(round(e.Chance, 4))
	}
	for percentile := 1; e.work.Curve && percentile < 100; percentile++ {
		odds.CurveSeconds = append(odds.CurveSeconds, at(float64(percentile)/100))
	}
	return odds
}

// tooSoonForClock is the range under which times to the minute would hide the odds.
const tooSoonForClock = 5 * 60

func (e estimate) oddsInWords() string {
	if e.Spread == nil {
		return ""
	}
	if e.waitingOn != "" {
		return oddsWithin(e.Likely, e.Worst)
	}
	return e.evenOdds(e.Likely, e.Worst)
}

func oddsWithin(likely, worst float64) string {
	return fmt.Sprintf("Even odds within %s, 9 in 10 within %s.", Duration(likely), Duration(worst))
}

func (c calendar) evenOdds(likelySeconds, worstSeconds float64) string {
	if worstSeconds < tooSoonForClock {
		return oddsWithin(likelySeconds, worstSeconds)
	}
	likely, worst := c.after(likelySeconds), c.after(worstSeconds)
	if c.daysTo(likely) == c.daysTo(worst) {
		return fmt.Sprintf("Even odds by %s, 9 in 10 by %s.", clock(likely), clock(worst))
	}
	return fmt.Sprintf("Even odds by %s, 9 in 10 by %s.", c.moment(likely), c.moment(worst))
}

func (e estimate) chanceInWords() string {
	if e.Spread == nil || e.work.Deadline.IsZero() {
		return ""
	}
	var words string
	switch chance := e.Chance; {
	case chance == 0 && e.work.Deadline.After(e.now):
		words = "none, as the next run starts later"
	case chance == 0:
		words = "none, as that has passed"
	case chance < 0.01:
		words = "under 1%"
	case chance > 0.99:
		words = "over 99%"
	default:
		words = percent(chance)
	}
	if e.waitingOn != "" || e.cronIdle() && !e.work.Scheduled {
		words += ", if the clock starts now"
	}
	return fmt.Sprintf("Chance by %s: %s.", e.moment(e.work.Deadline.Round(time.Second)), words)
}

// From manyRuns on, a success rate that is rateChange off the stated one would look like a mistake. Chosen.
const manyRuns, rateChange = 20, 0.25

func (e estimate) noteOdds(noted *Noted) {
	if e.Refusal != 0 {
		return
	}
	if t := e.Trend; t.Recent > 0 {
		noted.note("pace_changed", "The pace has changed: the last %d runs typically took %s, and those before them %s.",
			forecast.RecentRuns, Duration(t.Recent), Duration(t.Earlier))
	}
	if e.Spread != nil && e.RunsUsed >= manyRuns && math.Abs(e.Rate-e.Observed) >= rateChange {
		noted.note("rate_changed", "Going by the latest runs, the range expects %s of the coming ones to succeed.", percent(e.Rate))
	}
	if e.Record.Poor() {
		noted.note("odds_not_holding", "These odds have not been holding in this lane: %d of the last %d runs outlasted their "+
			"9-in-10 length. Allow extra time.", e.Record.Outlasted, e.Record.Runs)
	}
	if e.Trend.Age > 0 {
		noted.note("old_history", "The history is old: its newest run ended %s ago.", Duration(e.Trend.Age))
	}
	if e.Spread == nil && !e.work.Deadline.IsZero() {
		noted.note("no_odds", "The formula gives no chance of meeting a deadline. A simulation does.")
	}
	if e.Origin == verdict.FromGuess && e.Guesses == 0 && e.work.Stats.Typical > 0 {
		noted.note("history_unused", "This lane's runs typically take %s. Leave out the guess to go by them.", Duration(e.work.Stats.Typical))
	}
	if e.work.Guess > 0 && e.Origin != verdict.FromGuess {
		noted.note("guess_unused", "The guess was not used, because a known run length was given too.")
	}
}
