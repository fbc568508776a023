package request

import (
	"strings"
	"time"

	"github.com/eta/eta/hostabi"
)

// firstUnixDeadline tells Unix seconds from a bare hour or number of minutes, which is ambiguous.
const firstUnixDeadline = 1e8

// ParseDeadline reads an instant, a length from now, or a day and a time in now's zone. A time alone is
// its next showing, and a day alone is that day's end.
func ParseDeadline(text string, now time.Time) (time.Time, error) {
	var instant hostabi.Instant
	err := instant.UnmarshalJSON([]byte(strings.Replace(strings.ToUpper(text), " ", "T", 1)))
	if err == nil && instant >= firstUnixDeadline && instant <= lastInstant {
		return instant.Time().In(now.Location()), nil
	}
	typed := strings.ToLower(text)
	if seconds, ok := ParseDuration(strings.TrimPrefix(strings.TrimPrefix(typed, "in "), "+")); ok && seconds < 1e9 {
		return now.Add(time.Duration(seconds * float64(time.Second))), nil
	}
	if deadline, ok := parseDayAndTime(typed, now); ok && deadline.Unix() >= 0 && deadline.Unix() < lastInstant {
		// Answers are written on a 12-hour clock, so a bare 7:15 may well mean the one that comes first.
		if evening, ok := parseDayAndTime(typed+"pm", now); ok && typed[0] != '0' && evening.Before(deadline) {
			return now, Errorf(InvalidArgument, "%s %.60q could be morning or evening; add am or pm", Arg("deadline"), text)
		}
		return deadline, nil
	}
	return now, Errorf(InvalidArgument,
		`%s %.60q is not understood; write it like 17:00, 5pm, "tomorrow 9am", "fri 17:00", 2h or "2027-01-05 17:00"`,
		Arg("deadline"), text)
}

func parseDayAndTime(text string, now time.Time) (time.Time, bool) {
	if date := len(time.DateOnly); len(text) > date && text[date] == 't' && text[4] == '-' {
		text = text[:date] + " " + text[date+1:]
	}
	words := strings.Fields(strings.NewReplacer(" at ", " ", ",", " ").Replace(text))
	if len(words) == 0 {
		return now, false
	}
	// repeats is the number of days to the next such day, for a time that has already passed.
	date, repeats, found := parseDay(words[0], now)
	if found {
		words = words[1:]
	} else {
		date, repeats, found = parseDay(words[len(words)-1], now)
		if found {
			words = words[:len(words)-1]
		}
	}
	if !found {
		date, repeats = now, 1
	}
	seconds, ok := parseClock(strings.Join(words, ""))
	at := func(days int) time.Time {
		minute := WallClock(date.Year(), date.Month(), date.Day()+days, 0, seconds/60, now.Location())
		return minute.Add(time.Duration(seconds%60) * time.Second)
	}
	if !at(0).After(now) {
		return at(repeats), ok
	}
	return at(0), ok
}

func parseDay(word string, now time.Time) (date time.Time, repeats int, ok bool) {
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, time.UTC)
	switch word {
	case "today":
		return today, 0, true
	case "tomorrow":
		return today.AddDate(0, 0, 1), 0, true
	}
	for ahead := range 7 {
		date = today.AddDate(0, 0, ahead)
		if len(word) >= 3 && strings.HasPrefix(strings.ToLower(date.Weekday().String()), word) {
			return date, 7, true
		}
	}
	date, err := time.Parse("2006-1-2", strings.ReplaceAll(word, "/", "-"))
	return date, 0, err == nil
}

// parseClock gives the seconds since midnight.
func parseClock(text string) (seconds int, ok bool) {
	const day = 24 * 60 * 60
	switch text {
	case "":
		return day - 1, true
	case "midnight", "24:00":
		return day, true
	case "noon":
		return day / 2, true
	}
	text = strings.NewReplacer("a.m.", "am", "p.m.", "pm", ".", ":").Replace(text)
	for _, layout := range []string{"15:04", "15:04:05", "3pm", "3:04pm", "3:04:05pm"} {
		if clock, err := time.Parse(layout, text); err == nil {
			return clock.Hour()*3600 + clock.Minute()*60 + clock.Second(), true
		}
	}
	return 0, false
}
