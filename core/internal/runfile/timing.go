package runfile

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/eta/eta/core/internal/runfile/parse"
	"github.com/eta/eta/core/internal/runfile/record"
	"github.com/eta/eta/hostabi"
)

// timing is an entry's times as numbers.
type timing struct {
	start, end              hostabi.Instant
	duration, guess         float64
	bareDuration, bareGuess bool
}

// timing reads every cell even after an undecided one, because a later cell may decide it.
func (c *collector) timing(e record.Entry) (t timing, worst *fault) {
	check := func(r record.Role, text string, err error) {
		if err != nil && (worst == nil || worst.undecided()) {
			worst = &fault{r, text, err}
		}
	}
	var err error
	if e.Start != "" {
		t.start, err = c.instant(e.Layout, record.Start, e.Start)
		check(record.Start, e.Start, err)
	}
	if !e.Outcome.Finished() {
		return t, worst
	}
	isShortClock := c.tool == "" && strings.Count(e.Duration, ":") == 1 && strings.Trim(e.Duration, parse.Digits) == ":"
	if e.Duration != "" && !isShortClock {
		t.duration, t.bareDuration, err = c.numbers.Length(e.Duration, e.Layout.Unit[record.Duration])
		check(record.Duration, e.Duration, err)
	}
	needsEnd := e.Duration == "" || e.Start == ""
	if e.End != "" && (needsEnd || t.bareDuration || isShortClock || c.checksNamedUnit(e)) {
		t.end, err = c.instant(e.Layout, record.End, e.End)
		if needsEnd { // otherwise the end is only evidence of the duration's unit
			check(record.End, e.End, err)
		}
		if e.Overnight && t.end < t.start {
			t.end = hostabi.InstantOf(t.end.Time().In(c.zone).AddDate(0, 0, 1))
		}
	}
	if isShortClock {
		t.duration, err = c.shortClock(e, float64(t.end-t.start))
		check(record.Duration, e.Duration, err)
	}
	if e.Guess != "" {
		t.guess, t.bareGuess, err = c.guess(e)
		check(record.Guess, e.Guess, err)
	}
	return t, worst
}

// guess is lenient with a column that the user did not name, which may hold something else.
func (c *collector) guess(e record.Entry) (seconds float64, bare bool, err error) {
	named := c.options.GuessColumn != ""
	seconds, bare, err = c.numbers.Length(e.Guess, e.Layout.Unit[record.Guess])
	switch {
	case err == nil && (seconds < 0 || bare && !named):
		seconds = 0 // a bare "estimate" may be story points
		c.note("a guess that is negative or has no unit was left out; " + record.Guess.Option() + " reads it in the duration's unit")
	case err != nil && !named && !parse.IsUndecided(err):
		c.note(fmt.Sprintf("guesses in column %.60q that are no durations were left out", e.Layout.NameOf(record.Guess)))
		return seconds, bare, nil
	}
	if unit := e.Layout.Unit[record.Duration]; bare && unit > 0 {
		return parse.Scale(seconds, unit), false, err
	}
	return seconds, bare, err
}

// instant reads a time in one of a layout's roles.
func (c *collector) instant(l *record.Layout, r record.Role, text string) (hostabi.Instant, error) {
	if parse.IsUnixTime(text) {
		return c.numbers.UnixTime(text, l.Tool.IsEta)
	}
	if parse.IsClock(text) && len(text) <= len("12:00:00.000 PM") {
		return 0, errors.New(`is a time of day with no date; put the dates in a column named "date"`)
	}
	if !l.IsInUTC(r) {
		return c.moments.Read(text, c.zone)
	}
	assumed := c.moments.AssumedZone
	at, err := c.moments.Read(text, time.UTC)
	c.moments.AssumedZone = assumed // the column's name gave the zone
	return at, err
}

// anyInstant reads a time that stands in no known column.
func (c *collector) anyInstant(text string) (hostabi.Instant, error) {
	var none record.Layout
	none.Column[record.Start] = -1
	return c.instant(&none, record.Start, text)
}
