package parse

import (
	"errors"
	"strconv"
	"strings"

	"github.com/eta/eta/hostabi"
)

// IsUnixTime is true of a time that is written as one number.
func IsUnixTime(text string) bool {
	whole, rest := Span(strings.TrimPrefix(text, "-"), Digits)
	return whole != "" && strings.Trim(rest, Digits+".,eE+") == "" && strings.Count(rest, ".") < 2
}

// UnixTime reads a count since 1970, in the unit that its size shows unless it is known to be in seconds.
func (n *Numbers) UnixTime(text string, inSeconds bool) (hostabi.Instant, error) {
	if sign := strings.Index(text, "+"); sign >= 0 && sign <= len("1.77244E") { // a typed 1.7e9 has no sign, and is exact
		return 0, errors.New("is a time rounded to a few digits, as by a spreadsheet; " +
			"import the original file, or format its column as a whole number before saving")
	}
	if value, err := strconv.ParseFloat(text, 64); err == nil && inSeconds {
		return hostabi.Instant(value), nil
	}
	value, err := n.Read(text)
	if err != nil {
		return 0, err
	}
	return fromEpoch(value)
}

// fromEpoch tells seconds from milli-, micro- and nanoseconds by size, which is safe from 1973 on.
func fromEpoch(value float64) (hostabi.Instant, error) {
	for _, perSecond := range []float64{1, 1e3, 1e6, 1e9} {
		if seconds := value / perSecond; seconds >= 1e8 && seconds < 1e10 {
			return hostabi.Instant(seconds), nil
		}
	}
	return 0, errors.New("is not a Unix time; if it is a spreadsheet's day number, format the column as a date and time")
}
