package parse

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/eta/eta/core/internal/request"
)

// Numbers reads numbers, and holds a file to one decimal mark.
type Numbers struct {
	Mark         byte
	Told         bool // the mark comes from an option
	PointIsUsual bool
	// How many numbers prove the mark, and how many the other one, unless it was told.
	Proofs, Misfits int
}

// Read also takes note of the decimal mark that the text proves.
func (n *Numbers) Read(text string) (float64, error) {
	text = strings.Map(dropGrouping, text)
	if strings.Trim(text, "0123456789.,eE+-") != "" {
		return 0, errors.New("is not a number")
	}
	if last := strings.LastIndexAny(text, ".,"); last >= 0 {
		mark := markOf(text, last)
		if mark == 0 && n.PointIsUsual && !n.Told && text[last] == '.' {
			mark = '.'
		}
		n.Mark = cmp.Or(n.Mark, mark)
		if n.Mark == 0 {
			return 0, undecided("may have a decimal mark or a thousands separator; " + askDecimalMark())
		}
		whole, fraction, _ := strings.Cut(text, string(n.Mark))
		groups := strings.Split(whole, string(otherMark(n.Mark)))
		for _, group := range groups[1:] {
			if len(group) != 3 {
				mark = otherMark(n.Mark)
			}
		}
		switch {
		case mark == otherMark(n.Mark) && n.Told:
			return 0, errors.New("does not fit the decimal mark given; correct it, or " + askDecimalMark())
		case mark == otherMark(n.Mark):
			n.Misfits++
			return 0, Misfit("does not fit the decimal mark of the rows above; correct it, or " + askDecimalMark())
		case mark != 0:
			n.Proofs++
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

// IsPlainNumber is true of text that has only the characters of a number, and so no unit.
func IsPlainNumber(text string) bool {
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

// WholeNumber gives 12, 12.0 and 1.2e1 one spelling.
func WholeNumber(text string) string {
	text = Trim(text)
	if value, err := strconv.ParseFloat(text, 64); err == nil && strings.ContainsAny(text, ".eE") {
		return FormatExact(value)
	}
	return text
}

// FormatExact writes a number so that it reads back the same.
func FormatExact(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
