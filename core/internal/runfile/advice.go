package runfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/eta/eta/core/internal/runfile/formats"
	"github.com/eta/eta/core/internal/runfile/outcome"
	"github.com/eta/eta/core/internal/runfile/parse"
	"github.com/eta/eta/core/internal/runfile/record"
	"github.com/eta/eta/hostabi"
)

// candidates are the columns whose values could fill a role, so that a refusal suggests only what can work.
type candidates struct{ times, lengths []string }

// noteCandidate takes a value as an example of its column.
func (c *collector) noteCandidate(name, text string) {
	const most = 50
	text = parse.Trim(text)
	_, _, lengthErr := (&parse.Numbers{Mark: '.'}).Length(text, 1)
	var list *[]string
	switch {
	case c.isTime(text):
		list = &c.candidates.times
	case lengthErr == nil || parse.IsPlainNumber(text) && strings.ContainsAny(text, parse.Digits):
		list = &c.candidates.lengths
	default:
		return
	}
	if len(*list) < most && !slices.Contains(*list, name) {
		*list = append(*list, name)
	}
}

// isTime is true of what could be a run's start or end, in any order of day and month.
func (c *collector) isTime(text string) bool {
	const year2001 = 1e9 // a number that gives an earlier time is an id or a size
	probe := collector{zone: c.zone}
	at, err := probe.anyInstant(text)
	if parse.IsPlainNumber(text) && !strings.Contains(text, "-") && strings.Count(text, ".") < 2 {
		return err == nil && at > year2001 && at < c.now+hostabi.Instant(longestRun)
	}
	return err == nil || parse.IsUndecided(err)
}

// refusal says why no runs can be read with the layout that came nearest.
func (c *collector) refusal(l *record.Layout) error {
	err := l.Problem()
	if !errors.Is(err, record.Untimed{}) {
		return withSuggestions(l, err, c.candidates.times)
	}
	times, lengths := unused(l, c.candidates.times), unused(l, c.candidates.lengths)
	hasTime, hasLength := l.Column[record.Start] >= 0 || l.Column[record.End] >= 0, l.Column[record.Duration] >= 0
	var fixes []string
	switch {
	case len(times) == 0 && l.Has("jobid") && (l.Has("partition") || l.Has("state") && !hasTime):
		return record.NoTimes(formats.SlurmAdvice)
	case len(times) == 0 && !hasTime:
		return parse.BadFile("runs need the time at which they started or ended, such as 2027-01-05 14:30, "+
			"and no column has one (found %s)", record.ListOf(l.Names))
	case len(times) == 0:
	case len(times) > 1 && (!hasTime || isEnvelope(l, times)):
		fixes = append(fixes, fmt.Sprintf("%s and %s (times are in %s)", record.Start.Option(), record.End.Option(), record.ListOf(times)))
	case !hasTime:
		fixes = append(fixes, fmt.Sprintf("%s or %s (times are in %s)", record.Start.Option(), record.End.Option(), record.ListOf(times)))
	case l.Column[record.Start] < 0:
		fixes = append(fixes, fmt.Sprintf("%s (times are in %s)", record.Start.Option(), record.ListOf(times)))
	default:
		fixes = append(fixes, fmt.Sprintf("%s (times are in %s)", record.End.Option(), record.ListOf(times)))
	}
	if !hasLength && len(lengths) > 0 {
		fixes = append(fixes, fmt.Sprintf("%s (numbers are in %s)", record.Duration.Option(), record.ListOf(lengths)))
	}
	if len(fixes) == 0 || !hasTime && !hasLength && len(times) == 1 && len(lengths) == 0 {
		return parse.BadFile("runs need a duration, or both a start and an end, and the file has only one time for each (found %s)",
			record.ListOf(l.Names))
	}
	return parse.BadFile("%v; say which they are with %s", record.Untimed{}, strings.Join(fixes, ", or "))
}

// unused leaves out the columns that give a time already.
func unused(l *record.Layout, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		hasName := func(r record.Role) bool { return l.Column[r] >= 0 && l.Names[l.Column[r]] == name }
		return hasName(record.Start) || hasName(record.End) || hasName(record.Duration)
	})
}

// otherColumns ends a piece of advice with the columns that could take an unreadable one's place, if there are any.
func (c *collector) otherColumns(l *record.Layout, r record.Role) string {
	times, lengths := unused(l, c.candidates.times), unused(l, c.candidates.lengths)
	switch {
	case r == record.Guess:
		return ", or leave out " + record.Guess.Option()
	case r == record.Duration && l.Column[record.Start] >= 0 && l.Column[record.End] >= 0:
		return ", or go by the start and end with " + record.Duration.Option() + " none"
	case r == record.Duration && len(lengths) > 0:
		return fmt.Sprintf(", or name another column with %s (numbers are in %s)", r.Option(), record.ListOf(lengths))
	case r != record.Duration && len(times) > 0:
		return fmt.Sprintf(", or name another column with %s (times are in %s)", r.Option(), record.ListOf(times))
	}
	return ""
}

// isEnvelope is true where the other times all lie deeper, so that the layout's own may be that of the export.
func isEnvelope(l *record.Layout, times []string) bool {
	return !slices.ContainsFunc(times, func(name string) bool { return slices.Contains(l.Names, name) })
}

// withSuggestions adds the nested keys, which a list of the columns leaves out.
func withSuggestions(l *record.Layout, err error, times []string) error {
	times = slices.DeleteFunc(slices.Clone(times), func(name string) bool { return slices.Contains(l.Names, name) })
	if len(times) == 0 || l.Tool.Name != "" {
		return err
	}
	return parse.BadFile("%w; a nested key is named by its path, such as %.60q", err, times[0])
}

// outcomeFault says what to do about an outcome that is no known word.
func outcomeFault(r record.Record) *fault {
	text := r.Get(record.Outcome)
	fix := "write success, failure or cancelled there, or name another column with " + record.Outcome.Option() + " (none, if no run failed)"
	if strings.Trim(text, parse.Digits) == "" {
		fix = "rename the column exit_code if 0 is a success, or success if 1 is, or name another with " + record.Outcome.Option()
	}
	var others []string
	r.Members().EachValue("", 0, func(path, cell string) {
		isCode := strings.Contains(strings.ToLower(path), "exit") && parse.IsPlainNumber(cell)
		if (isCode || outcome.OfWord(cell) != outcome.Unreadable) && !slices.Contains(others, path) {
			others = append(others, path)
		}
	})
	if len(others) > 0 {
		fix = fmt.Sprintf("name another column with %s (outcomes are in %s)", record.Outcome.Option(), record.ListOf(others))
	}
	return &fault{record.Outcome, text, errors.New("is not a known outcome; " + fix)}
}
