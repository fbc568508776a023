package wording

import (
	"fmt"
	"math"
	"strconv"
)

// Lengths in seconds. A month and a year are the calendar's averages.
const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
	year   = 365.25 * day
	month  = year / 12
)

// Duration writes a length in seconds. It has a second unit only while the first alone would be too coarse.
func Duration(seconds float64) string {
	switch {
	case !(seconds > 0):
		return "0 s"
	case seconds < 0.05:
		return "under 0.1 s"
	case seconds < 0.95:
		return fmt.Sprintf("0.%d s", whole(seconds*10))
	case seconds < minute-0.5:
		return fmt.Sprintf("%d s", whole(seconds))
	case seconds < 3*minute:
		total := whole(seconds)
		return fmt.Sprintf("%d min", total/60) + remainder(total%60, "s")
	case seconds < hour-minute/2:
		return fmt.Sprintf("%d min", whole(seconds/minute))
	case seconds < 10*hour:
		total := whole(seconds / minute)
		return fmt.Sprintf("%d h", total/60) + remainder(total%60, "min")
	case seconds < day-hour/2:
		return fmt.Sprintf("%d h", whole(seconds/hour))
	case seconds < 3*day:
		total := whole(seconds / hour)
		return count(total/24, "day") + remainder(total%24, "h")
	}
	return count(whole(seconds/day), "day")
}

func remainder(n int, unit string) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(" %d %s", n, unit)
}

// whole rounds halves up, and keeps an absurd value within an int of any platform.
func whole(value float64) int { return int(math.Round(min(value, math.MaxInt32))) }

// Ago writes an age in seconds.
func Ago(seconds float64) string {
	switch {
	case !(seconds >= 1):
		return "just now"
	case seconds < 2*month:
		return Duration(seconds) + " ago"
	case seconds < 2*year-month/2:
		return count(whole(seconds/month), "month") + " ago"
	}
	return count(whole(seconds/year), "year") + " ago"
}

// Percent writes a share. It rounds to 0% or 100% only what is exactly that.
func Percent(share float64) string {
	// slack rounds up a half that binary fractions put just below it, such as 0.285.
	const slack = 1e-9
	switch {
	case share > 0 && share < 0.01:
		return "under 1%"
	case share > 0.99 && share < 1:
		return "over 99%"
	}
	return Count(whole(float64(share*100)+slack)) + "%"
}

// Count writes a whole number with its thousands set apart.
func Count(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Plural writes a count with its noun.
func Plural(n int, noun string) string { return count(n, noun) }
