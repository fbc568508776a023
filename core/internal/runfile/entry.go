package runfile

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/eta/eta/hostabi"
)

// entry is the text of one record by role, before its times are read.
type entry struct {
	layout                      *layout
	at, line                    int // line is set where at counts records
	verdict                     verdict
	lane, id, source            string
	item, batch                 string
	identity                    string // with the start, what tells this run from any other
	listing                     string // tells it from others in the file, where no ID would hold from file to file
	job                         string // shared by the attempts at one job
	reused                      bool   // its times are those of an earlier run
	mayBeStep                   bool   // it has the id and name of the Slurm job above
	tags                        hostabi.Tags
	start, end, duration, guess string
	waiting                     string // the list of a Slurm array's queued tasks, which share a record
	note                        string
	overnight                   bool // the end has no date of its own
}

func newEntry(r record, v verdict, at int) entry {
	e := entry{
		layout: r.layout, at: at, verdict: v, lane: r.get(lane), source: "import",
		start: r.value(start), end: r.value(end), duration: r.value(duration), guess: r.value(guess),
	}
	if column := r.column[lane]; column >= 0 && r.kind(column) == nested {
		e.lane = ""
	}
	date := r.value(startDay)
	if isClock(e.start) && date != "" {
		e.start = date + " " + e.start
	}
	if endDate := cmp.Or(r.value(endDay), date); isClock(e.end) && endDate != "" {
		e.end, e.overnight = endDate+" "+e.end, r.value(endDay) == ""
	}
	if r.tool.own {
		e.lane = strings.TrimSpace(r.cell(r.column[lane]))
	}
	if r.tool.refine != nil {
		r.tool.refine(r, &e)
	}
	if e.verdict.finished() || e.verdict == noOutcome || e.verdict == unreadable {
		switch hasEnd, hasDuration := e.end != "", e.duration != ""; {
		case e.start == "" && (!hasEnd || !hasDuration):
			e.verdict = noStart
		case !hasEnd && !hasDuration:
			e.verdict = noDuration
		case len(e.start) < 8 && among(" total totals sum average mean ", strings.ToLower(e.start)):
			e.verdict = noStart
		}
	}
	return e
}

// timing is an entry's times as numbers.
type timing struct {
	start, end              hostabi.Instant
	duration, guess         float64
	bareDuration, bareGuess bool
}

// timing reads every cell even after an undecided one, because a later cell may decide it.
func (c *collector) timing(e entry) (t timing, worst *fault) {
	check := func(r role, text string, err error) {
		if err != nil && (worst == nil || worst.undecided()) {
			worst = &fault{r, text, err}
		}
	}
	var err error
	if e.start != "" {
		t.start, err = c.instant(e, start, e.start)
		check(start, e.start, err)
	}
	if !e.verdict.finished() {
		return t, worst
	}
	isShortClock := c.tool == "" && strings.Count(e.duration, ":") == 1 && strings.Trim(e.duration, digits) == ":"
	if e.duration != "" && !isShortClock {
		t.duration, t.bareDuration, err = c.numbers.length(e.duration, e.layout.unit[duration])
		check(duration, e.duration, err)
	}
	if needed := e.duration == "" || e.start == ""; e.end != "" && (needed || t.bareDuration || isShortClock || c.checksNamedUnit(e)) {
		if t.end, err = c.instant(e, end, e.end); needed {
			check(end, e.end, err)
		}
		if e.overnight && t.end < t.start {
			t.end = hostabi.InstantOf(t.end.Time().In(c.zone).AddDate(0, 0, 1))
		}
	}
	if isShortClock {
		t.duration, err = c.shortClock(e, float64(t.end-t.start))
		check(duration, e.duration, err)
	}
	if e.guess != "" {
		t.guess, t.bareGuess, err = c.numbers.length(e.guess, e.layout.unit[guess])
		if err == nil && (t.guess < 0 || t.bareGuess && c.options.GuessColumn == "") {
			t.guess = 0 // a bare "estimate" may be story points
			c.note("a guess that is negative or has no unit was left out; " + guess.option() + " reads it in the duration's unit")
		}
		if err != nil && c.options.GuessColumn == "" && !(&fault{cause: err}).undecided() {
			c.note(fmt.Sprintf("guesses in column %.60q that are no durations were left out", e.layout.nameOf(guess)))
			return t, worst
		}
		if t.bareGuess && e.layout.unit[duration] > 0 {
			t.guess, t.bareGuess = scale(t.guess, e.layout.unit[duration]), false
		}
		check(guess, e.guess, err)
	}
	return t, worst
}

func (c *collector) instant(e entry, r role, text string) (hostabi.Instant, error) {
	if whole, rest := span(strings.TrimPrefix(text, "-"), digits); whole != "" && strings.Trim(rest, digits+".,eE+") == "" && strings.Count(rest, ".") < 2 {
		if sign := strings.Index(text, "+"); sign >= 0 && sign <= len("1.77244E") { // a typed 1.7e9 has no sign, and is exact
			return 0, errors.New("is a time rounded to a few digits, as by a spreadsheet; " +
				"import the original file, or format its column as a whole number before saving")
		}
		if value, err := strconv.ParseFloat(text, 64); err == nil && e.layout.tool.own {
			return hostabi.Instant(value), nil
		}
		value, err := c.numbers.parse(text)
		if err != nil {
			return 0, err
		}
		return fromEpoch(value)
	}
	if isClock(text) && len(text) <= len("12:00:00.000 PM") {
		return 0, errors.New(`is a time of day with no date; put the dates in a column named "date"`)
	}
	if i := e.layout.column[r]; i >= 0 && (strings.HasSuffix(e.layout.keys[i], "utc") || strings.HasSuffix(e.layout.keys[i], "gmt")) {
		defer func(assumed bool) { c.moments.assumedZone = assumed }(c.moments.assumedZone)
		return c.moments.parse(text, time.UTC)
	}
	return c.moments.parse(text, c.zone)
}
