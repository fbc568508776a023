package runfile

import (
	"cmp"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/eta/eta/core/internal/request"
)

const day = 24 * 60 * 60

// numbers reads numbers, and holds a file to one decimal mark.
type numbers struct {
	mark         byte
	told         bool // the mark comes from an option
	pointIsUsual bool
	// How many numbers prove the mark, and how many the other one, unless it was told.
	proofs, misfits int
}

func (n *numbers) parse(text string) (float64, error) {
	text = strings.Map(dropGrouping, text)
	if strings.Trim(text, "0123456789.,eE+-") != "" {
		return 0, errors.New("is not a number")
	}
	if last := strings.LastIndexAny(text, ".,"); last >= 0 {
		mark := markOf(text, last)
		if mark == 0 && n.pointIsUsual && !n.told && text[last] == '.' {
			mark = '.'
		}
		if n.mark = cmp.Or(n.mark, mark); n.mark == 0 {
			return 0, undecided("may have a decimal mark or a thousands separator; " + askDecimalMark())
		}
		whole, fraction, _ := strings.Cut(text, string(n.mark))
		groups := strings.Split(whole, string(otherMark(n.mark)))
		for _, group := range groups[1:] {
			if len(group) != 3 {
				mark = otherMark(n.mark)
			}
		}
		switch {
		case mark == otherMark(n.mark) && n.told:
			return 0, errors.New("does not fit the decimal mark given; correct it, or " + askDecimalMark())
		case mark == otherMark(n.mark):
			n.misfits++
			return 0, misfit("does not fit the decimal mark of the rows above; correct it, or " + askDecimalMark())
		case mark != 0:
			n.proofs++
		}
		if text != whole || len(groups) > 1 {
			text = strings.TrimSuffix(strings.Join(groups, "")+"."+fraction, ".")
		}
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return 0, errors.New("is not a number")
	}
	return value, nil
}

func askDecimalMark() string {
	return "say which mark is decimal with " + request.Arg("decimal_mark") + " point or comma"
}

func isPlainNumber(text string) bool {
	return text != "" && strings.Trim(strings.Map(dropGrouping, text), "0123456789.,eE+-") == ""
}

func dropGrouping(r rune) rune {
	if r == '\u00a0' || r == '\u202f' || r == '\u2009' || r == '\'' || r == '’' {
		return -1
	}
	return r
}

// markOf gives the decimal mark that text proves, or 0 for a number such as 1,234.
func markOf(text string, last int) byte {
	switch first := strings.IndexAny(text, ".,"); {
	case first != last && text[first] == text[last]:
		return otherMark(text[last])
	case first == last && len(text)-last == 4 && last >= 1 && last <= 3 && text[0] != '0' && !strings.ContainsAny(text, "eE"):
		return 0
	}
	return text[last]
}

func otherMark(mark byte) byte { return '.' + ',' - mark }

// scale divides for small units, so that 337 ms is exactly 0.337.
func scale(value, unit float64) float64 {
	if unit < 1 {
		return value / math.Round(1/unit)
	}
	return float64(value * unit)
}

// length reads a duration. It is bare when it is a plain number of an unknown unit.
func (n *numbers) length(text string, unit float64) (seconds float64, bare bool, err error) {
	if isPlainNumber(text) {
		value, err := n.parse(text)
		if seconds = scale(value, cmp.Or(unit, 1)); math.IsInf(seconds, 0) {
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
	for ok := false; !ok || rest != ""; ok = true {
		var amount, word string
		amount, rest = span(rest, "0123456789.,:")
		word, rest = span(strings.TrimLeft(rest, " \u00a0"), "abcdefghijklmnopqrstuvwxyzµ")
		rest = strings.TrimLeft(rest, " ,")
		part, err := n.part(amount, word, unit)
		if err != nil {
			return 0, false, err
		}
		seconds += part
	}
	return seconds, false, nil
}

// part reads one piece of a duration: "3m" or "1:02:03".
func (n *numbers) part(amount, word string, unit float64) (float64, error) {
	bad := errors.New("is not a duration such as 90, 1:02:03 or 2h 3m")
	fields := strings.Split(amount, ":")
	if amount == "" || len(amount) > 40 || len(fields) > 3 || (len(fields) == 1) != (request.UnitSeconds(word) > 0) || len(fields) > 1 && word != "" {
		return 0, bad
	}
	if len(fields) == 1 {
		value, err := n.parse(amount)
		return scale(value, request.UnitSeconds(word)), err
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

// span splits text after its leading characters from set.
func span(text, set string) (head, rest string) {
	rest = strings.TrimLeft(text, set)
	return text[:len(text)-len(rest)], rest
}
