package runfile

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/core/internal/runfile/parse"
	"github.com/eta/eta/core/internal/runfile/record"
)

// unitVotes is what a file's times say about the unit of its durations.
type unitVotes struct {
	// Of the bare numbers that have a start and an end, how many fit each unit.
	rows    int
	matches [7]int
	// Of the numbers whose column names a unit, how many fit another.
	named, contradicted int
	fitting             string
	// finerClock is set when a bare number stands beside Unix time in milliseconds or less.
	finerClock bool
	column     string
	// clock is the unit of the 1 in 1:30, in seconds, once a start and an end have shown it.
	clock float64
}

func votedUnits() [7]string {
	return [...]string{"seconds", "milliseconds", "minutes", "hours", "days", "microseconds", "nanoseconds"}
}

// fittingUnit gives the place of the unit in which value is about the time elapsed, or -1.
func fittingUnit(value, elapsed float64) int {
	units := votedUnits()
	return slices.IndexFunc(units[:], func(name string) bool {
		// The units lie at least 24 times apart, so a loose match still picks only one.
		ratio := parse.Scale(value, request.UnitSeconds(name)) / elapsed
		return ratio > 0.5 && ratio < 2
	})
}

// checksNamedUnit is true until enough records have been checked against the unit in their column's name.
func (c *collector) checksNamedUnit(e record.Entry) bool {
	const enough = 200
	isFromName := c.tool == "" && c.options.DurationUnit == "" && e.Layout.Unit[record.Duration] > 0
	return isFromName && c.units.named < enough && parse.IsPlainNumber(e.Duration)
}

func (c *collector) voteOnUnit(e record.Entry, t timing) {
	const longestUnixSeconds = len("9999999999")
	v := &c.units
	elapsed := float64(t.end - t.start)
	spans := e.Start != "" && t.end != 0 && elapsed > 0
	switch {
	case t.bareDuration && spans:
		v.rows++
		if i := fittingUnit(t.duration, elapsed); i >= 0 {
			v.matches[i]++
		}
	case t.bareDuration:
		startDigits, _ := parse.Span(e.Start, parse.Digits)
		endDigits, _ := parse.Span(e.End, parse.Digits)
		v.finerClock = v.finerClock || max(len(startDigits), len(endDigits)) > longestUnixSeconds
	case spans && c.checksNamedUnit(e):
		v.named++
		unit := e.Layout.Unit[record.Duration]
		if i := fittingUnit(t.duration/unit, elapsed); i >= 0 && request.UnitSeconds(votedUnits()[i]) != unit {
			v.contradicted++
			v.fitting = votedUnits()[i]
		}
	default:
		return
	}
	v.column = e.Layout.NameOf(record.Duration)
}

// shortClock reads a duration such as 1:30, and holds a file to one of hours:minutes and minutes:seconds.
func (c *collector) shortClock(e record.Entry, elapsed float64) (float64, error) {
	const minute, hour = 60, 3600
	fits := func(unit float64) bool {
		seconds, _, err := c.numbers.Length(e.Duration, unit)
		return err == nil && math.Abs(seconds-elapsed) < elapsed/10
	}
	for _, unit := range []float64{minute, hour} {
		if fits(unit) {
			c.units.clock = cmp.Or(c.units.clock, unit)
		}
	}
	unit := cmp.Or(e.Layout.Unit[record.Duration], c.units.clock)
	seconds, _, err := c.numbers.Length(e.Duration, unit)
	switch {
	case err == nil && unit != hour && fits(hour):
		return 0, errors.New("is hours:minutes by its start and end; say so with " + request.Arg("duration_unit") + " h")
	case err == nil && unit == hour && fits(minute):
		return 0, errors.New("is minutes:seconds by its start and end; say so with " + request.Arg("duration_unit") + " m")
	}
	return seconds, err
}

func (v *unitVotes) winner() (unit string, confirmed bool) {
	for i, name := range votedUnits() {
		if 2*v.matches[i] > v.rows {
			return name, true
		}
	}
	return "seconds", false
}

// doubt asks for the unit where the file speaks against the one that would be taken.
func (v *unitVotes) doubt() error {
	tell := "say which unit with " + request.Arg("duration_unit") + " ms, s, m, h or d"
	orTimes := ", or go by the start and end with " + record.Duration.Option() + " none"
	_, confirmed := v.winner()
	switch {
	case 2*v.contradicted > v.named:
		return parse.BadFile("the start and end times say that column %.60q is in %s, against its name; %s%s",
			v.column, v.fitting, tell, orTimes)
	case confirmed:
	case v.rows > 0:
		return parse.BadFile("column %.60q has no unit, and fits the start and end times in none; %s%s", v.column, tell, orTimes)
	case v.finerClock:
		return parse.BadFile("column %.60q has no unit, and the times beside it are not in seconds; %s", v.column, tell)
	}
	return nil
}
