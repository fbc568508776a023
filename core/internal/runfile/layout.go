package runfile

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/eta/eta/core/internal/request"
)

// role is what a column means.
type role int

const (
	lane role = iota
	start
	end
	duration
	outcome
	guess
	item
	batch
	state    // whether the run is over, where that is apart from its outcome
	startDay // the date, where the start is only a time of day
	endDay
	roleCount

	namedRoles = batch + 1 // the roles that an option can name
)

func (r role) String() string {
	return [roleCount]string{
		"lane", "start", "end", "duration", "outcome", "guess", "item", "batch", "state", "start date", "end date",
	}[r]
}

// option names, for a message, the option that chooses the role's column.
func (r role) option() string { return request.Arg(r.String() + "_column") }

func (o Options) column(r role) string {
	return [roleCount]string{
		o.LaneColumn, o.StartColumn, o.EndColumn, o.DurationColumn, o.OutcomeColumn, o.GuessColumn,
		o.ItemColumn, o.BatchColumn,
	}[r]
}

// usualNames lists each role's column names as keys, best first.
func usualNames() [roleCount]string {
	return [roleCount]string{
		lane: "lane lanename jobname job taskname task name workflowname workflow pipeline process",
		start: "startedat startat start starttime started startedon startdatetime starttimestamp startts begin begintime began " +
			"startdate timestamp datetime createdat created submit submitted submittedat time date",
		end: "endedat finishedat completedat endat end endtime ended finished finish finishtime completed complete completiontime " +
			"stop stoptime stoppedat enddatetime endtimestamp endts enddate finishdate completedate completeddate completiondate",
		duration: "duration elapsed elapsedtime runtime walltime realtime executiontime timetaken timespent took",
		outcome:  "success succeeded successful ok passed failed conclusion outcome result status state " + exitCodeNames,
		guess:    "guess estimate estimated estimatedduration estimatedtime plantime planned plannedtime",
		state:    "status state",
		startDay: "startdate date day",
		endDay:   "enddate finishdate",
	}
}

// layout says which column of a record plays which role.
type layout struct {
	names       []string
	keys        []string
	index       map[string]int
	tool        tool
	column      [roleCount]int     // -1 when absent
	unit        [roleCount]float64 // seconds per plain number; 0 when unknown
	rivals      [roleCount][]int   // the other columns that fit by name, best first
	namedUnits  []float64          // by column
	tagColumns  []int
	tooManyTags bool // so none were taken
	// The source sets these.
	adopted    bool
	parent     parent
	fixedWidth bool
	guarded    bool // text cells may carry the spreadsheet guard
}

func newLayout(names []string, options Options) *layout {
	l := &layout{names: names, keys: make([]string, len(names)), index: make(map[string]int, len(names))}
	plain, measured := map[string]int{}, map[string]int{}
	units := make([]float64, len(names))
	l.namedUnits = units
	for i, name := range slices.Backward(names) {
		parts := words(name)
		l.keys[i] = strings.Join(parts, "")
		l.index[l.keys[i]] = i
		var stem string
		stem, units[i] = stemOf(parts)
		plain[stem] = i
		if units[i] > 0 && (stem == "" || stem == "time" || stem == "length") {
			stem = "took"
		}
		measured[stem] = i
		if stem == "took" {
			delete(plain, "time")
		}
	}
	l.tool = recognise(l)
	for r := range roleCount {
		stems := plain
		if r == duration {
			stems = measured
		}
		l.assign(r, l.choose(r, options.column(r), stems), options)
	}
	if options.EndColumn != "" && options.DurationColumn == "" && l.column[end] >= 0 && l.column[start] >= 0 {
		l.column[duration] = -1 // the user's choice outranks a column that was merely recognised
	}
	l.chooseTags(options)
	return l
}

// choose gives the columns that fit a role, best first.
func (l *layout) choose(r role, asked string, stems map[string]int) (fitting []int) {
	if asked != "" {
		return []int{l.find(asked)}
	}
	if r == item || r == batch {
		return []int{slices.Index(l.keys, r.String())}
	}
	candidates := usualNames()[r]
	if l.tool.name != "" {
		candidates, stems = l.tool.names[r], nil
	}
	for key := range strings.FieldsSeq(candidates) {
		for _, known := range []map[string]int{l.index, stems} {
			if i, ok := known[key]; ok && !slices.Contains(fitting, i) {
				fitting = append(fitting, i)
			}
		}
	}
	if len(fitting) == 0 {
		return []int{-1}
	}
	if l.tool.name != "" {
		return fitting[:1]
	}
	if i, ok := l.index["project"]; ok && r == lane { // too coarse to be a first choice
		fitting = append(fitting, i)
	}
	return fitting
}

// assign gives a role to the first of the columns.
func (l *layout) assign(r role, fitting []int, options Options) {
	l.column[r] = fitting[0]
	l.rivals[r] = fitting[1:]
	if fitting[0] >= 0 {
		l.unit[r] = cmp.Or(l.namedUnits[fitting[0]], l.tool.unit)
	}
	if r == duration {
		l.unit[r] = cmp.Or(request.UnitSeconds(options.DurationUnit), l.unit[r])
	}
}

func (l *layout) nameOf(r role) string {
	if l.column[r] < 0 {
		return r.String()
	}
	return strings.TrimSpace(l.names[l.column[r]])
}

// holdsWait is true where the start is when the work was asked for.
func (l *layout) holdsWait() bool {
	key := strings.ToLower(l.nameOf(start))
	return slices.ContainsFunc([]string{"creat", "submit", "opened", "queued", "requested"}, func(word string) bool {
		return strings.Contains(key, word)
	})
}

// find gives the column that the user named, or -1.
func (l *layout) find(name string) int {
	if i := slices.Index(l.names, name); i >= 0 {
		return i
	}
	return slices.Index(l.keys, strings.Join(words(name), ""))
}

// words splits "runStartedAt" or "Duration (ms)" into lower-case words.
func words(name string) []string {
	var spaced strings.Builder
	var last rune
	for _, r := range name {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '%' && r != '#' {
			r = ' '
		} else if unicode.IsUpper(r) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		last = r
	}
	return strings.Fields(spaced.String())
}

// stemOf drops a column name's qualifiers and unit: task_actual_time_minutes is "time", in minutes.
func stemOf(parts []string) (stem string, unit float64) {
	if n := len(parts); n > 0 && (n > 1 || len(parts[0]) > 2 && parts[0] != "day") {
		if unit = request.UnitSeconds(parts[n-1]); unit > 0 || among(" utc gmt unix epoch ", parts[n-1]) {
			parts = parts[:n-1]
		}
	}
	if n := len(parts); n > 1 && parts[n-1] == "in" {
		parts = parts[:n-1]
	}
	for len(parts) > 1 && among(" task job run build test actual total ", parts[0]) && strings.Join(parts, "") != "runtime" {
		parts = parts[1:]
	}
	return strings.Join(parts, ""), unit
}

// among reports whether word is in a list that has a space on each side of every entry.
func among(list, word string) bool { return strings.Contains(list, " "+word+" ") }

func (l *layout) has(keys ...string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { _, ok := l.index[key]; return !ok })
}

// timed is true when two of start, end and duration are there.
func (l *layout) timed() bool {
	hasStart, hasEnd, hasDuration := l.column[start] >= 0, l.column[end] >= 0, l.column[duration] >= 0
	return hasStart && (hasEnd || hasDuration) || hasEnd && hasDuration
}

// likeness ranks layouts by how much they look like a header.
func (l *layout) likeness() int {
	score := len(l.names)
	for _, i := range l.column {
		if i >= 0 && len(l.names) > 1 {
			score += maxKeys
		}
	}
	return score
}

// takeUnits is true of a row of units below the header, and fills in those still unknown.
func (l *layout) takeUnits(cells []string) bool {
	row := record{layout: l, cells: cells}
	unitIn := func(r role) float64 { return request.UnitSeconds(strings.Join(words(row.get(r)), "")) }
	if unitIn(duration) == 0 {
		return false
	}
	l.unit[duration], l.unit[guess] = cmp.Or(l.unit[duration], unitIn(duration)), cmp.Or(l.unit[guess], unitIn(guess))
	return true
}
