package wording

import "time"

// Moment writes a time of day in now's zone, with its day.
func Moment(at, now time.Time) string { return calendar{now}.moment(at.In(now.Location())) }

// calendar names times relative to now, in now's zone.
type calendar struct{ now time.Time }

// maxOffset keeps an absurd worst case inside time.Duration's range.
const maxOffset = 200 * 365 * day

func (c calendar) after(seconds float64) time.Time {
	return c.now.Add(time.Duration(min(seconds, maxOffset) * float64(time.Second))).Round(time.Second)
}

func (c calendar) moment(t time.Time) string { return clock(t) + " " + c.dayOf(t) }

func (c calendar) dayOf(t time.Time) string {
	switch c.daysTo(t) {
	case -1:
		return "yesterday"
	case 0:
		return "today"
	case 1:
		return "tomorrow"
	}
	return "on " + c.date(t)
}

// week is the number of days within which a weekday helps, and a forecast's time of day means something.
const week = 7

func (c calendar) date(t time.Time) string {
	switch days := c.daysTo(t); {
	case days > -week && days < week:
		return t.Format("Mon Jan 2")
	case t.Year() == c.now.Year():
		return t.Format("Jan 2")
	}
	return t.Format("Jan 2, 2006")
}

// daysTo counts the midnights between now and t.
func (c calendar) daysTo(t time.Time) int {
	midnight := func(t time.Time) int64 { return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC).Unix() }
	return int((midnight(t) - midnight(c.now)) / day)
}

// clock names the zone of a time that the clocks show twice.
func clock(t time.Time) string {
	if isRepeated(t) {
		return t.Format("3:04 PM MST")
	}
	return t.Format("3:04 PM")
}

func isRepeated(t time.Time) bool {
	_, offset := t.Zone()
	for _, nearby := range []time.Time{t.AddDate(0, 0, -1), t.AddDate(0, 0, 1)} {
		_, other := nearby.Zone()
		_, twin := t.Add(time.Duration(offset-other) * time.Second).Zone()
		if other != offset && twin == other {
			return true
		}
	}
	return false
}

// iso always writes a numeric offset, as hermes-eta does.
func iso(t time.Time) string { return t.Format("2006-01-02T15:04:05-07:00") }
