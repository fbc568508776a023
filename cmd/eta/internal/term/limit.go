package term

import (
	"slices"
	"time"

	"github.com/eta/eta/core"
)

// countdownColumns is the room that a limit's mark leaves for the countdown, where it can.
const countdownColumns = 12

// StatusLineWithStop is StatusLine with a mark for a usage limit. The mark stands alone between turns,
// and where there is no room for both. It takes the place of the 80th-percentile time, which a stop would make untrue.
func (s *Screen) StatusLineWithStop(views []core.RunEstimateView, stop core.UsageStop, now time.Time, columns int) {
	separator := Text(Dim, " · ")
	reserved := 0
	if len(views) > 0 {
		reserved = countdownColumns + separator.Width()
	}
	line := stopMark(stop, now, func(width int) bool { return columns == 0 || width+reserved <= columns })
	room := columns - line.Width() - separator.Width()
	if len(views) > 0 {
		status := sessionStatus(views, now, max(room, 0), false)
		if columns == 0 || status.Width() <= room {
			line = slices.Concat(status, separator, line)
		}
	}
	s.Put(s.render(line.fit(columns)), "\n")
}

// stopMark is the longest wording that fits, or else the shortest.
func stopMark(stop core.UsageStop, now time.Time, fits func(width int) bool) Cell {
	long := ShortMoment(stop.ResumesAt, now.In(stop.ResumesAt.Location()))
	short := stop.ResumesAt.Format("3:04PM")
	if stop.ResumesAt.YearDay() != now.In(stop.ResumesAt.Location()).YearDay() {
		short = stop.ResumesAt.Format("Mon ") + short
	}
	wordings := []string{"limit likely, resumes " + long, "limit? till " + short}
	if stop.Full {
		wordings = []string{"limit hit, resumes " + long, "limit till " + short}
	}
	if mark := Text(Yellow, wordings[0]); fits(mark.Width()) {
		return mark
	}
	return Text(Yellow, wordings[1])
}
