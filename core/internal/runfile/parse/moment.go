package parse

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

const (
	Digits   = "0123456789"
	weekdays = " monday tuesday wednesday thursday friday saturday sunday"
)

// Moments reads dates and times, and holds a file to one date order.
type Moments struct {
	Order       string
	Told        bool // the order comes from an option
	UsedOrder   bool
	AssumedZone bool
	// How many dates prove the order, and how many another, unless it was told.
	Proofs, Misfits int
}

func notATime() error {
	return errors.New("is not a time such as 2027-01-05 14:30:00, 2027-01-05T14:30:00Z or Unix seconds")
}

// Read takes a time that names no zone to be in zone.
func (m *Moments) Read(text string, zone *time.Location) (hostabi.Instant, error) {
	if t, err := time.Parse(time.RFC3339, text); err == nil {
		return hostabi.InstantOf(t), nil
	}
	date, clock, tail := splitClock(strings.ToLower(text))
	var offset *time.Location
	var half, zoneName string
	tail = strings.ReplaceAll(strings.ReplaceAll(tail, "+", " +"), "-", " -")
	for _, word := range strings.Fields(strings.ReplaceAll(tail, ".", "")) {
		switch {
		case word == "am" || word == "pm":
			half = word
		case Among(" z utc gmt ", word):
			offset = cmp.Or(offset, time.UTC)
		case word[0] == '+' || word[0] == '-':
			offset = parseOffset(word)
			if offset == nil {
				return 0, notATime()
			}
		case len(word) == 4 && strings.Trim(word, Digits) == "": // date(1) puts the year last
			date += " " + word
		default:
			zoneName += word
		}
	}
	year, month, dayOfMonth, err := m.date(date)
	if err != nil {
		return 0, err
	}
	at, err := parseClock(clock, half)
	t := time.Date(year, time.Month(month), dayOfMonth, at.Hour(), at.Minute(), at.Second(), at.Nanosecond(), cmp.Or(offset, zone))
	if err != nil || !isDate(year, month, dayOfMonth) {
		return 0, notATime()
	}
	if name, _ := t.Zone(); offset == nil && zoneName != "" && !strings.EqualFold(name, zoneName) {
		return 0, errors.New("ends in a word that is not the local time zone; write the zone as an offset such as -05:00")
	}
	m.AssumedZone = m.AssumedZone || offset == nil
	return hostabi.InstantOf(t), nil
}

func isDate(year, month, dayOfMonth int) bool {
	midnight := time.Date(year, time.Month(month), dayOfMonth, 0, 0, 0, 0, time.UTC)
	return year >= 1900 && month >= 1 && month <= 12 && midnight.Day() == dayOfMonth
}

func splitClock(text string) (date, clock, tail string) {
	colon := strings.IndexByte(text, ':')
	if colon < 0 {
		return text, "0:00", ""
	}
	date = strings.TrimRight(text[:colon], Digits)
	clock, tail = Span(text[len(date):], Digits+":.,")
	return strings.TrimSuffix(date, "t"), clock, tail
}

func parseClock(clock, half string) (time.Time, error) {
	layout := "15:04:05"
	if half != "" {
		layout = "3:04:05pm"
	}
	if strings.Count(clock, ":") == 1 {
		clock += ":00"
	}
	return time.Parse(layout, clock+half)
}

func parseOffset(word string) *time.Location {
	if len(word) == 2 {
		word = word[:1] + "0" + word[1:]
	}
	for _, layout := range []string{"-07:00", "-0700", "-07"} {
		if t, err := time.ParseInLocation(layout, word, time.UTC); err == nil {
			return t.Location()
		}
	}
	return nil
}

func (m *Moments) date(text string) (year, month, dayOfMonth int, err error) {
	var parts []int
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		number, suffix := Span(word, Digits)
		value, err := strconv.Atoi(number)
		switch {
		case err == nil && (suffix == "" || Among(" st nd rd th ", suffix)):
			parts = append(parts, value)
		case monthNamed(word) > 0:
			month = monthNamed(word)
		case word != "at" && !strings.Contains(weekdays, " "+word):
			return 0, 0, 0, notATime()
		}
	}
	switch {
	case month > 0 && len(parts) == 2 && parts[0] > 31:
		return fullYear(parts[0]), month, parts[1], nil
	case month > 0 && len(parts) == 2:
		return fullYear(parts[1]), month, parts[0], nil
	case month > 0 || len(parts) != 3:
		return 0, 0, 0, notATime()
	case parts[0] > 31 || m.Order == "ymd" && parts[2] < 100:
		return fullYear(parts[0]), parts[1], parts[2], nil
	case parts[2] < 100 && m.Order == "" && strings.Contains(text, "-"):
		return 0, 0, 0, undecided("may begin with the year, month or day; " + askDateOrder() + " ymd, mdy or dmy")
	}
	month, dayOfMonth, err = m.monthAndDay(parts[0], parts[1])
	return fullYear(parts[2]), month, dayOfMonth, err
}

func (m *Moments) monthAndDay(first, second int) (month, dayOfMonth int, err error) {
	proved := ""
	switch {
	case first == second:
		return first, second, nil
	case min(first, second) < 1 || min(first, second) > 12 || max(first, second) > 31: // so it proves no order
		return 0, 0, notATime()
	case first > 12:
		proved = "dmy"
	case second > 12:
		proved = "mdy"
	}
	m.Order = cmp.Or(m.Order, proved)
	m.UsedOrder = true
	switch {
	case m.Order == "":
		return 0, 0, undecided("may have the day or the month first; " + askDateOrder() + " dmy or mdy")
	case m.Order == "ymd" || m.Told && proved != "" && proved != m.Order:
		return 0, 0, errors.New("does not fit the order " + m.Order + "; correct it, or " + askDateOrder() + " dmy or mdy")
	case proved == m.Order:
		m.Proofs++
	case proved != "":
		m.Misfits++
		return 0, 0, Misfit("does not fit the order " + m.Order + " of the rows above; correct it, or " + askDateOrder() + " dmy or mdy")
	}
	if m.Order == "dmy" {
		return second, first, nil
	}
	return first, second, nil
}

func askDateOrder() string { return "say which with " + request.Arg("date_order") }

func monthNamed(word string) int {
	names := strings.Fields("january february march april may june july august september october november december")
	return 1 + slices.IndexFunc(names, func(name string) bool { return len(word) >= 3 && strings.HasPrefix(name, word) })
}

// fullYear follows POSIX: 69 to 99 are in the 1900s.
func fullYear(year int) int {
	switch {
	case year < 69:
		return year + 2000
	case year < 100:
		return year + 1900
	}
	return year
}

// IsClock is true of a time of day with no date.
func IsClock(text string) bool {
	hour, rest := Span(text, Digits)
	return len(hour) >= 1 && len(hour) <= 2 && strings.HasPrefix(rest, ":")
}
