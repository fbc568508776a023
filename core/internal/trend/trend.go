// Package trend says whether a lane's runs have changed in length or reliability, and which items are to blame.
//
// Runs of one day share their luck: a busy machine, a broken commit. So the tests count days, not runs.
package trend

import (
	"slices"
	"time"

	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/hostabi"
)

// Unit is the length of a period.
type Unit string

// The units. A week starts on Monday.
const (
	Week  Unit = "week"
	Month Unit = "month"
)

// mostPeriods is how many of the newest weeks or months with a run are looked at.
const mostPeriods = 12

// Trend is a lane's recent past.
type Trend struct {
	Unit Unit
	// Periods are oldest first. One with no run is left out.
	Periods []Period
	// Averaged says that the lane's items come back, so that a length is the mean of their medians.
	// Otherwise it is a plain median.
	Averaged bool
	// Length is in seconds, and Reliability is the share of runs that succeed.
	Length, Reliability Finding
}

// Period is one week or month.
type Period struct {
	// Start is a date in the user's zone, held as midnight UTC.
	Start time.Time
	Runs  int
	Rate  float64
	// Seconds is the length of the runs that succeeded, and zero with none.
	Seconds float64
}

// Finding is what the runs say of one measure.
type Finding struct {
	// Tested is false when too few days have runs.
	Tested bool
	// From is the first date that was tested.
	From time.Time
	// Change is the latest that the runs support, or nil.
	Change *Change
}

// Change compares the runs since a date with those before it.
type Change struct {
	// From and Since are the first dates of the two sides.
	From, Since   time.Time
	Before, After float64
	// Rose says which way the measure went. See also [Change.Masked].
	Rose bool
	// Parts is nil except for the length of a lane that has the same items on both sides.
	Parts *Parts
	// Items did most to bring the change about, the costliest first.
	Items []Item
}

// Item is one item's part in a change.
type Item struct {
	Name string
	// Before and After are its own measure, unless it has no share on that side.
	Before, After float64
	// ShareBefore and ShareAfter are its share of the lane's runs.
	ShareBefore, ShareAfter float64
	// Cost is the seconds that it adds to the lane's average run, or the failures that it has added. A gain is negative.
	Cost float64
	// ByMix says that most of the cost comes from how often it runs.
	ByMix bool
}

// Of finds the trend of sorted runs, of which there is at least one. With no unit it goes by week,
// unless the weeks show no change and the months reach further back.
func Of(runs []hostabi.Run, zone *time.Location, unit Unit) Trend {
	if unit != "" {
		return over(newestDays(runs, zone, unit), unit)
	}
	days := newestDays(runs, zone, Week)
	weekly := over(days, Week)
	if weekly.Length.Change != nil || weekly.Reliability.Change != nil || countRuns(days) == len(runs) {
		return weekly
	}
	return Of(runs, zone, Month)
}

func over(days []day, unit Unit) Trend {
	items := recurringItems(days)
	trend := Trend{Unit: unit, Averaged: len(items) > 0, Length: judgeLength(days, items), Reliability: judgeReliability(days)}
	for len(days) > 0 {
		start := unit.startOf(days[0].date)
		end := 1
		for end < len(days) && !unit.startOf(days[end].date).After(start) {
			end++
		}
		outcomes := outcomesOf(days[:end])
		seconds := items.lengthsOf(days[:end]).average()
		trend.Periods = append(trend.Periods, Period{Start: start, Runs: outcomes.runs, Rate: outcomes.rate(), Seconds: seconds})
		days = days[end:]
	}
	return trend
}

func (u Unit) startOf(date time.Time) time.Time {
	if u == Month {
		return date.AddDate(0, 0, 1-date.Day())
	}
	sinceMonday := (int(date.Weekday()) + 6) % 7
	return date.AddDate(0, 0, -sinceMonday)
}

// day holds the runs that started on one date.
type day struct {
	date time.Time
	runs []hostabi.Run
}

// newestDays gives the days of the newest periods, oldest first.
func newestDays(runs []hostabi.Run, zone *time.Location, unit Unit) []day {
	var days []day
	var period time.Time
	periods := 0
	for len(runs) > 0 {
		date := dateOf(runs[len(runs)-1], zone)
		if start := unit.startOf(date); periods == 0 || start.Before(period) {
			period = start
			periods++
		}
		if periods > mostPeriods {
			break
		}
		count := 1
		for count < len(runs) && !dateOf(runs[len(runs)-1-count], zone).Before(date) {
			count++
		}
		days = append(days, day{date, history.Newest(runs, count)})
		runs = runs[:len(runs)-count]
	}
	slices.Reverse(days)
	return days
}

func dateOf(run hostabi.Run, zone *time.Location) time.Time {
	year, month, date := run.StartedAt.Time().In(zone).Date()
	return time.Date(year, month, date, 0, 0, 0, 0, time.UTC)
}

func countRuns(days []day) (count int) {
	for _, day := range days {
		count += len(day.runs)
	}
	return count
}
