package wording

import (
	"fmt"
	"math"
	"time"
)

// Moment writes a time of day in now's zone, with its day.
func Moment(at, now time.Time) string { return calendar{now}.moment(at.In(now.Location())) }

// Percent writes a share. It rounds to 0% or 100% only what is exactly that.
func Percent(share float64) string {
	switch {
	case share > 0 && share < 0.01:
		return "under 1%"
	case share > 0.99 && share < 1:
		return "over 99%"
	}
	return fmt.Sprintf("%.0f%%", math.Round(share*100))
}
