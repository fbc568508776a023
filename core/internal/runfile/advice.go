package runfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/eta/eta/hostabi"
)

// candidates are the columns whose values could fill a role, so that a refusal suggests only what can work.
type candidates struct{ times, lengths []string }

// notice takes a value as an example of its column.
func (c *collector) notice(name, text string) {
	const most = 50
	text = trim(text)
	_, _, lengthErr := (&numbers{mark: '.'}).length(text, 1)
	var list *[]string
	switch {
	case c.isTime(text):
		list = &c.candidates.times
	case lengthErr == nil || isPlainNumber(text) && strings.ContainsAny(text, digits):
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
	at, err := probe.instant(entry{layout: &layout{column: [roleCount]int{start: -1}}}, start, text)
	if isPlainNumber(text) && !strings.Contains(text, "-") && strings.Count(text, ".") < 2 {
		return err == nil && at > year2001 && at < c.now+hostabi.Instant(longestRun)
	}
	_, isUndecided := errors.AsType[undecided](err)
	return err == nil || isUndecided
}

// refusal says why no runs can be read with the layout that came nearest.
func (c *collector) refusal(l *layout) error {
	err := l.problem(c.options)
	if !errors.Is(err, untimed{}) {
		return l.withSuggestions(err, c.candidates.times)
	}
	times, lengths := l.unused(c.candidates.times), l.unused(c.candidates.lengths)
	hasTime, hasLength := l.column[start] >= 0 || l.column[end] >= 0, l.column[duration] >= 0
	var fixes []string
	switch {
	case len(times) == 0 && l.has("jobid") && (l.has("partition") || l.has("state") && !hasTime):
		return slurmTable().untimed()
	case len(times) == 0 && !hasTime:
		return badFile("runs need the time at which they started or ended, such as 2027-01-05 14:30, and no column has one (found %s)",
			listOf(l.names))
	case len(times) == 0:
	case len(times) > 1 && (!hasTime || l.isEnvelope(times)):
		fixes = append(fixes, fmt.Sprintf("%s and %s (times are in %s)", start.option(), end.option(), listOf(times)))
	case !hasTime:
		fixes = append(fixes, fmt.Sprintf("%s or %s (times are in %s)", start.option(), end.option(), listOf(times)))
	case l.column[start] < 0:
		fixes = append(fixes, fmt.Sprintf("%s (times are in %s)", start.option(), listOf(times)))
	default:
		fixes = append(fixes, fmt.Sprintf("%s (times are in %s)", end.option(), listOf(times)))
	}
	if !hasLength && len(lengths) > 0 {
		fixes = append(fixes, fmt.Sprintf("%s (numbers are in %s)", duration.option(), listOf(lengths)))
	}
	if len(fixes) == 0 || !hasTime && !hasLength && len(times) == 1 && len(lengths) == 0 {
		return badFile("runs need a duration, or both a start and an end, and the file has only one time for each (found %s)", listOf(l.names))
	}
	return badFile("%v; say which they are with %s", untimed{}, strings.Join(fixes, ", or "))
}

// unused leaves out the columns that give a time already.
func (l *layout) unused(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return slices.ContainsFunc([]role{start, end, duration}, func(r role) bool { return l.column[r] >= 0 && l.names[l.column[r]] == name })
	})
}

// otherColumns ends a piece of advice with the columns that could take an unreadable one's place, if there are any.
func (c *collector) otherColumns(l *layout, r role) string {
	times, lengths := l.unused(c.candidates.times), l.unused(c.candidates.lengths)
	switch {
	case r == guess:
		return ", or leave out " + guess.option()
	case r == duration && l.column[start] >= 0 && l.column[end] >= 0:
		return ", or go by the start and end with " + duration.option() + " none"
	case r == duration && len(lengths) > 0:
		return fmt.Sprintf(", or name another column with %s (numbers are in %s)", r.option(), listOf(lengths))
	case r != duration && len(times) > 0:
		return fmt.Sprintf(", or name another column with %s (times are in %s)", r.option(), listOf(times))
	}
	return ""
}

// isEnvelope is true where the other times all lie deeper, so that the layout's own may be that of the export.
func (l *layout) isEnvelope(times []string) bool {
	return !slices.ContainsFunc(times, func(name string) bool { return slices.Contains(l.names, name) })
}

// untimed is the problem of a layout that has the columns asked for, but too few for the times.
type untimed struct{}

func (untimed) Error() string {
	return "a run needs two of start, end and duration, and the columns' names do not show them"
}

// withSuggestions adds the nested keys, which a list of the columns leaves out.
func (l *layout) withSuggestions(err error, times []string) error {
	times = slices.DeleteFunc(slices.Clone(times), func(name string) bool { return slices.Contains(l.names, name) })
	if len(times) == 0 || l.tool.name != "" {
		return err
	}
	return badFile("%w; a nested key is named by its path, such as %.60q", err, times[0])
}

// problem says why runs cannot be read with this layout.
func (l *layout) problem(options Options) error {
	for r := range namedRoles {
		i, asked := l.column[r], options.column(r)
		if i < 0 && asked != "" && !isNone(asked) {
			return badFile("%s: there is no column %.60q among %s", r.option(), asked, listOf(l.names))
		}
		if i >= 0 && slices.Contains(l.names[i+1:], l.names[i]) {
			return badFile("two columns are named %.60q; rename one", l.names[i])
		}
	}
	for _, name := range options.tagColumns() {
		if l.find(name) < 0 {
			return badFile("%s: there is no column %.60q among %s", tagOption(), name, listOf(l.names))
		}
	}
	for _, i := range l.tagColumns {
		if slices.Contains(l.names[i+1:], l.names[i]) {
			return badFile("two columns are named %.60q; rename one, or choose the tags with %s", l.names[i], tagOption())
		}
	}
	switch {
	case l.timed():
		return nil
	case l.tool.advice != "":
		return l.tool.untimed()
	}
	return untimed{}
}

func (t tool) untimed() error {
	return badFile("these runs have no start or no end time, so no duration; %s", t.advice)
}

func listOf(names []string) string {
	const most = 20
	list := make([]string, min(len(names), most))
	for i := range list {
		list[i] = fmt.Sprintf("%.80q", names[i])
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(list, ", "), len(names)-most)
	}
	return strings.Join(list, ", ")
}

// outcomeFault says what to do about an outcome that is no known word.
func outcomeFault(r record) *fault {
	text := r.get(outcome)
	fix := "write success, failure or cancelled there, or name another column with " + outcome.option() + " (none, if no run failed)"
	if strings.Trim(text, digits) == "" {
		fix = "rename the column exit_code if 0 is a success, or success if 1 is, or name another with " + outcome.option()
	}
	var others []string
	r.members().eachValue("", 0, func(path, cell string) {
		isCode := strings.Contains(strings.ToLower(path), "exit") && isPlainNumber(cell)
		if (isCode || verdictOfWord(cell) != unreadable) && !slices.Contains(others, path) {
			others = append(others, path)
		}
	})
	if len(others) > 0 {
		fix = fmt.Sprintf("name another column with %s (outcomes are in %s)", outcome.option(), listOf(others))
	}
	return &fault{outcome, text, errors.New("is not a known outcome; " + fix)}
}
