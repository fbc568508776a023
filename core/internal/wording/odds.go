package wording

import (
	"fmt"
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

// Quantiles are the seconds by which 10% to 95% of the simulated paths are done.
type Quantiles struct {
	P10 float64 `json:"p10"`
	P50 float64 `json:"p50"`
	P80 float64 `json:"p80"`
	P90 float64 `json:"p90"`
	P95 float64 `json:"p95"`
}

func (e estimate) odds() (odds Odds) {
	if e.Finishes == nil {
		return odds
	}
	at := func(share float64) float64 { return seconds(e.Finishes.Quantile(share)) }
	odds.QuantileSeconds = &Quantiles{at(0.1), at(0.5), at(0.8), at(0.9), at(0.95)}
	if !e.work.Deadline.IsZero() {
		odds.DeadlineAt = new(iso(e.work.Deadline))
		odds.ChanceByDeadline = new(round(e.Chance, 4))
	}
	if !e.work.Curve {
		return odds
	}
	for percentile := 1; percentile < 100; percentile++ {
		odds.CurveSeconds = append(odds.CurveSeconds, at(float64(percentile)/100))
	}
	return odds
}

// All chosen.
const (
	// Under tooSoonForClock, times to the minute would hide the odds.
	tooSoonForClock = 5 * minute
	// A time within sameSitting of the one before is read as being on its day.
	sameSitting = 3 * hour
	// Past tooFarForDate, a date would only look precise.
	tooFarForDate = 2 * year
)

// bothOdds says a time once, even if it stands for both.
func bothOdds(preposition, likely, worst string) string {
	if likely == worst {
		return fmt.Sprintf("9 in 10 %s %s", preposition, worst)
	}
	return fmt.Sprintf("even odds %s %s, 9 in 10 %[1]s %[3]s", preposition, likely, worst)
}

func oddsWithin(likely, worst float64) string {
	return bothOdds("within", Duration(likely), Duration(worst))
}

// oddsBy takes seconds from now. The deadline may be zero.
func (c calendar) oddsBy(likelySeconds, worstSeconds float64, deadline time.Time) string {
	if worstSeconds < tooSoonForClock {
		return oddsWithin(likelySeconds, worstSeconds)
	}
	likely := c.after(likelySeconds)
	worst := c.after(worstSeconds)
	write := func(finish time.Time) string {
		// Work that may take over a week gets dates alone, but for a day that is near or has the deadline.
		days := c.daysTo(finish)
		if c.daysTo(worst) >= week && days > 1 && days != c.daysTo(deadline) {
			return c.date(finish)
		}
		return clockBeside(finish, deadline) + " " + c.dayOf(finish)
	}
	first := write(likely)
	second := write(worst)
	switch days := c.daysTo(worst); {
	case worstSeconds > tooFarForDate:
		return "even odds by " + first + ", but it could take years"
	case likelySeconds < minute: // the clock may not have moved by then
		return "even odds within " + Duration(likelySeconds) + ", 9 in 10 by " + second
	case first != second && days == c.daysTo(likely) && (days == 0 || worstSeconds-likelySeconds < sameSitting):
		second = clockBeside(worst, deadline)
	}
	return bothOdds("by", first, second)
}

// clockBeside adds the seconds to a finish that would read as on time when it is just after the deadline.
func clockBeside(finish, deadline time.Time) string {
	if finish.After(deadline) && finish.Truncate(time.Minute).Equal(deadline.Truncate(time.Minute)) {
		return finish.Format("3:04:05 PM")
	}
	return clock(finish)
}

func (e estimate) chanceInWords() string {
	var condition string
	if e.startUnknown() {
		condition = ", if it starts now"
	}
	return e.chanceBy(e.work.Deadline, e.Chance, condition)
}

func (c calendar) chanceBy(deadline time.Time, chance float64, condition string) string {
	words := Percent(chance) + condition
	switch {
	case deadline.IsZero():
		return ""
	case !deadline.After(c.now):
		words = "none, as that has passed"
	case chance == 0:
		words = "none, as the run is not due before then"
	}
	return fmt.Sprintf("Chance by %s: %s.", c.moment(deadline.Round(time.Second)), words)
}

func (e estimate) noteOdds(noted *Noted) {
	if e.Refusal != 0 {
		return
	}
	if t := e.Trend; t.Recent > 0 && !e.goesByItems() {
		noted.note("pace_changed", "Runs have %s: the last %d typically took %s, and those before them %s.",
			choose(t.Recent > t.Earlier, "slowed down", "sped up"), forecast.RecentRuns, Duration(t.Recent), Duration(t.Earlier))
	}
	if e.rateChanged() {
		noted.note("rate_changed", "Going by %s, the times allow for far %s failures than this lane has had overall.",
			choose(e.goesByItems(), "these items' runs", "the latest runs"), choose(e.ExpectedRate > e.ObservedRate, "fewer", "more"))
	}
	if e.Exceedances.TooMany() {
		noted.note("odds_not_holding", "These odds have not been holding in this lane: %d of the last %d runs outlasted their "+
			"9-in-10 length. Allow extra time.", e.Exceedances.Count, e.Exceedances.Runs)
	}
	if e.Trend.Age > 0 {
		noted.note("old_history", "The history is old: its newest run ended %s.", Ago(e.Trend.Age))
	}
	if e.Finishes == nil && !e.work.Deadline.IsZero() {
		noted.note("no_odds", "The formula gives no chance of meeting a deadline. A simulation does.")
	}
	if e.Origin == verdict.FromGuess && e.Guesses == 0 && e.work.Stats.Typical > 0 {
		noted.note("history_unused", "This lane's runs typically take %s. Leave out the guess to go by them.",
			Duration(e.work.Stats.Typical))
	}
	if e.work.Guess > 0 && e.Origin != verdict.FromGuess {
		noted.note("guess_unused", "The guess was not used, because a known run length was given too.")
	}
}
