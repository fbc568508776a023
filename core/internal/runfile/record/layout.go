package record

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/core/internal/runfile/parse"
)

// Layout says which column of a record plays which role.
type Layout struct {
	Names        []string
	Keys         []string // the names in lower case, without spaces or punctuation: "Started At" is "startedat"
	Index        map[string]int
	choices      Choices
	Tool         Tool
	Column       [roleCount]int     // -1 when absent
	Unit         [roleCount]float64 // seconds per plain number; 0 when unknown
	Alternatives [roleCount][]int   // the other columns that fit by name, best first
	namedUnits   []float64          // by column
	TagColumns   []int
	TooManyTags  bool // so none were taken
	// The reader sets these.
	Adopted    bool
	Parent     Parent
	FixedWidth bool
	Guarded    bool // text cells may carry the spreadsheet guard
}

// NewLayout finds the roles of a header's columns. recognise says which program wrote them.
func NewLayout(names []string, chosen Choices, recognise func(*Layout) Tool) *Layout {
	l := &Layout{Names: names, choices: chosen, Keys: make([]string, len(names)), Index: make(map[string]int, len(names))}
	plain, measured := map[string]int{}, map[string]int{}
	units := make([]float64, len(names))
	l.namedUnits = units
	for i, name := range slices.Backward(names) {
		parts := parse.Words(name)
		l.Keys[i] = strings.Join(parts, "")
		l.Index[l.Keys[i]] = i
		var stem string
		stem, units[i] = StemOf(parts)
		plain[stem] = i
		if units[i] > 0 && (stem == "" || stem == "time" || stem == "length") {
			stem = "took"
		}
		measured[stem] = i
		if stem == "took" {
			delete(plain, "time")
		}
	}
	l.Tool = recognise(l)
	for r := range roleCount {
		stems := plain
		if r == Duration {
			stems = measured
		}
		l.Assign(r, l.choose(r, chosen.column(r), stems))
	}
	if chosen.column(End) != "" && chosen.column(Duration) == "" && l.Column[End] >= 0 && l.Column[Start] >= 0 {
		l.Column[Duration] = -1 // the user's choice outranks a column that was merely recognised
	}
	l.chooseTags()
	return l
}

// choose gives the columns that fit a role, best first.
func (l *Layout) choose(r Role, asked string, stems map[string]int) (fitting []int) {
	if asked != "" {
		return []int{l.find(asked)}
	}
	if (r == Item || r == Batch) && l.Tool.Columns[r] == "" {
		return []int{slices.Index(l.Keys, r.String())}
	}
	candidates := UsualNames()[r]
	if l.Tool.Name != "" {
		candidates, stems = l.Tool.Columns[r], nil
	}
	for key := range strings.FieldsSeq(candidates) {
		for _, known := range []map[string]int{l.Index, stems} {
			if i, ok := known[key]; ok && !slices.Contains(fitting, i) {
				fitting = append(fitting, i)
			}
		}
	}
	if len(fitting) == 0 {
		return []int{-1}
	}
	if l.Tool.Name != "" {
		return fitting[:1]
	}
	if i, ok := l.Index["project"]; ok && r == Lane { // too coarse to be a first choice
		fitting = append(fitting, i)
	}
	return fitting
}

// Assign gives a role to the first of the columns.
func (l *Layout) Assign(r Role, fitting []int) {
	l.Column[r] = fitting[0]
	l.Alternatives[r] = fitting[1:]
	if fitting[0] >= 0 {
		l.Unit[r] = cmp.Or(l.namedUnits[fitting[0]], l.Tool.Unit)
	}
	if r == Duration {
		l.Unit[r] = cmp.Or(l.choices.DurationUnit, l.Unit[r])
	}
}

// NameOf gives the name of a role's column, or of the role if it has none.
func (l *Layout) NameOf(r Role) string {
	if l.Column[r] < 0 {
		return r.String()
	}
	return strings.TrimSpace(l.Names[l.Column[r]])
}

// HoldsWait is true where the start is when the work was asked for.
func (l *Layout) HoldsWait() bool {
	key := strings.ToLower(l.NameOf(Start))
	return slices.ContainsFunc([]string{"creat", "submit", "opened", "queued", "requested"}, func(word string) bool {
		return strings.Contains(key, word)
	})
}

// find gives the column that the user named, or -1.
func (l *Layout) find(name string) int {
	if i := slices.Index(l.Names, name); i >= 0 {
		return i
	}
	return slices.Index(l.Keys, strings.Join(parse.Words(name), ""))
}

// Has reports whether there is a column for every key.
func (l *Layout) Has(keys ...string) bool {
	for _, key := range keys {
		if _, found := l.Index[key]; !found {
			return false
		}
	}
	return true
}

// Timed is true when two of start, end and duration are there.
func (l *Layout) Timed() bool {
	hasStart, hasEnd, hasDuration := l.Column[Start] >= 0, l.Column[End] >= 0, l.Column[Duration] >= 0
	return hasStart && (hasEnd || hasDuration) || hasEnd && hasDuration
}

// HeaderScore ranks layouts by how much they look like a header.
func (l *Layout) HeaderScore() int {
	const forEachRole = 10_000 // more than any number of columns
	score := len(l.Names)
	for _, i := range l.Column {
		if i >= 0 && len(l.Names) > 1 {
			score += forEachRole
		}
	}
	return score
}

// TakeUnits is true of a row of units below the header, and fills in those still unknown.
func (l *Layout) TakeUnits(cells []string) bool {
	row := Record{Layout: l, Cells: cells}
	unitIn := func(r Role) float64 { return request.UnitSeconds(strings.Join(parse.Words(row.Get(r)), "")) }
	if unitIn(Duration) == 0 {
		return false
	}
	l.Unit[Duration] = cmp.Or(l.Unit[Duration], unitIn(Duration))
	l.Unit[Guess] = cmp.Or(l.Unit[Guess], unitIn(Guess))
	return true
}

// IsInUTC reports whether the name of a role's column says so.
func (l *Layout) IsInUTC(r Role) bool {
	i := l.Column[r]
	return i >= 0 && (strings.HasSuffix(l.Keys[i], "utc") || strings.HasSuffix(l.Keys[i], "gmt"))
}
