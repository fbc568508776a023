package forecast

import (
	"math"
	"slices"
	"time"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/request"
)

// dailyCap is how many runs may start before the next reset and on each day after it, +Inf where
// there is no limit.
type dailyCap struct {
	today, daily float64
	now          time.Time
	hour         int
	// resets holds the resets found so far, in seconds from now.
	resets []float64
}

func newDailyCap(work evidence.Work) *dailyCap {
	limit := &dailyCap{daily: math.Inf(1), now: work.Now.In(work.Zone.Location), hour: request.Or(work.Args.ResetHour, 0)}
	if work.Args.DailyRunCap != nil {
		limit.daily = float64(*work.Args.DailyRunCap)
	}
	limit.today = limit.daily
	if work.Args.RunsLeftToday != nil {
		limit.today = float64(*work.Args.RunsLeftToday)
	}
	return limit
}

// finish is when runs of one length end. It reports false when they need more than maxDays resets.
func (c *dailyCap) finish(runs, length float64, lanes int) (end float64, fits bool) {
	opens, allowed := 0.0, c.today
	for range maxDays + 1 {
		batch := min(runs, allowed)
		end = opens + float64(waves(batch, lanes)*length)
		if runs -= batch; runs <= 0 {
			return end, true
		}
		opens, allowed = max(end, c.resetAfter(opens)), c.daily
	}
	return 0, false
}

// resetAfter is the first reset later than a time. Far past maxDays the hour no longer matters.
func (c *dailyCap) resetAfter(at float64) float64 {
	if at > 2*maxDays*day {
		return at + day
	}
	for len(c.resets) == 0 || c.resets[len(c.resets)-1] <= at {
		year, month, date := c.now.Date()
		reset := request.WallClock(year, month, date+len(c.resets), c.hour, 0, c.now.Location())
		c.resets = append(c.resets, reset.Sub(c.now).Seconds())
	}
	next, exact := slices.BinarySearch(c.resets, at)
	for ; exact; exact = c.resets[next] <= at {
		next++
	}
	return c.resets[next]
}
