package request

import (
	"math"
	"strconv"
	"strings"
	"unicode"
)

// ParseDuration reads a length with units as people type it ("90s", "1h30m", "2 hours 5 min") into
// seconds. time.ParseDuration has neither days, words nor spaces.
func ParseDuration(text string) (seconds float64, ok bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	for text != "" {
		var digits, word string
		digits, text = cutWhile(text, func(r rune) bool { return r == '.' || r >= '0' && r <= '9' })
		word, text = cutWhile(text, unicode.IsLetter)
		count, err := strconv.ParseFloat(digits, 64)
		unit := UnitSeconds(word)
		if word == "w" || word == "week" || word == "weeks" {
			unit = 7 * UnitSeconds("day")
		}
		if err != nil || unit == 0 {
			return 0, false
		}
		seconds, ok = seconds+float64(count*unit), true
	}
	return seconds, ok && !math.IsInf(seconds, 0)
}

func cutWhile(text string, keep func(rune) bool) (head, rest string) {
	rest = strings.TrimLeftFunc(text, keep)
	return text[:len(text)-len(rest)], strings.TrimSpace(rest)
}

// UnitSeconds gives the length of a lower-case unit, or 0 if the word is none. It has no
// week, so that a column such as start_week is not read as a start.
func UnitSeconds(word string) float64 {
	switch word {
	case "ns", "nanos", "nanoseconds":
		return 1e-9
	case "us", "µs", "micros", "microseconds":
		return 1e-6
	case "ms", "msec", "msecs", "millis", "millisecond", "milliseconds":
		return 0.001
	case "s", "sec", "secs", "second", "seconds":
		return 1
	case "m", "min", "mins", "minute", "minutes":
		return 60
	case "h", "hr", "hrs", "hour", "hours":
		return 3600
	case "d", "day", "days":
		return 86400
	}
	return 0
}
