package parse

import (
	"cmp"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/eta/eta/core/internal/request"
)

// Day is in seconds.
const Day = 24 * 60 * 60

// Scale divides for small units, so that 337 ms is exactly 0.337.
func Scale(value, unit float64) float64 {
	if unit < 1 {
		return value / math.Round(1/unit)
	}
	return float64(value * unit)
}

// Length reads a duration. It is bare when it is a plain number of an unknown unit.
func (n *Numbers) Length(text string, unit float64) (seconds float64, bare bool, err error) {
	if IsPlainNumber(text) {
		value, err := n.Read(text)
		seconds = Scale(value, cmp.Or(unit, 1))
		if math.IsInf(seconds, 0) {
			return 0, false, errors.New("is too large")
		}
		return seconds, unit == 0, err
	}
	rest := strings.ToLower(text)
	if iso, ok := strings.CutPrefix(rest, "p"); ok {
		if days, clock, _ := strings.Cut(iso, "t"); !strings.Contains(days, "m") { // an M before the T is a month
			rest = days + clock
		}
	}
	if days, clock, ok := strings.Cut(rest, "-"); ok && strings.Count(clock, ":") == 2 {
		rest = days + "d" + clock
	}
	for {
		var amount, word string
		amount, rest = Span(rest, "0123456789.,:")
		word, rest = Span(strings.TrimLeft(rest, " \u00a0"), "abcdefghijklmnopqrstuvwxyzµ")
		rest = strings.TrimLeft(rest, " ,")
		part, err := n.part(amount, word, unit)
		if err != nil {
			return 0, false, err
		}
		seconds += part
		if rest == "" {
			return seconds, false, nil
		}
	}
}

// part reads one piece of a duration: "3m" or "1:02:03".
func (n *Numbers) part(amount, word string, unit float64) (float64, error) {
	bad := errors.New("is not a duration such as 90, 1:02:03 or 2h 3m")
	fields := strings.Split(amount, ":")
	hasUnit := len(fields) == 1 && request.UnitSeconds(word) > 0
	isClock := (len(fields) == 2 || len(fields) == 3) && word == ""
	if amount == "" || len(amount) > 40 || !hasUnit && !isClock {
		return 0, bad
	}
	if hasUnit {
		value, err := n.Read(amount)
		return Scale(value, request.UnitSeconds(word)), err
	}
	total := 0.0
	for i, field := range fields {
		value, err := strconv.ParseFloat(strings.Replace(field, ",", ".", 1), 64)
		if err != nil || i > 0 && value >= 60 || i < len(fields)-1 && strings.ContainsAny(field, ".,") {
			return 0, bad
		}
		total = float64(total*60) + value
	}
	switch {
	case len(fields) == 3 || strings.ContainsAny(amount, ".,") || unit == 1 || unit == 60:
		return total, nil
	case unit == 3600:
		return float64(total * 60), nil
	}
	return 0, undecided("may be hours:minutes or minutes:seconds; say which with " + request.Arg("duration_unit") + " h or m")
}
