package request

import "time"

// WallClock finds when a zone's clocks show a time. An hour that repeats means its first showing, and
// one that the clocks skip means as long after the change; time.Date promises neither.
func WallClock(year int, month time.Month, day, hour, minute int, zone *time.Location) time.Time {
	wall := time.Date(year, month, day, hour, minute, 0, 0, time.UTC)
	under := func(when time.Time) (instant time.Time, shown bool) {
		_, offset := when.In(zone).Zone()
		instant = wall.Add(-time.Duration(offset) * time.Second).In(zone)
		_, actual := instant.Zone()
		return instant, actual == offset
	}
	before, shownBefore := under(wall.Add(-24 * time.Hour))
	if after, shownAfter := under(wall.Add(24 * time.Hour)); shownAfter && !shownBefore {
		return after
	}
	return before
}
