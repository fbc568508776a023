package runfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eta/eta/core/internal/runfile/outcome"
	"github.com/eta/eta/core/internal/runfile/parse"
	"github.com/eta/eta/core/internal/runfile/record"
)

// An alternative is a column whose name also fits a role. The cells decide whether it takes the place of the first choice.

// choice is a column in a role.
type choice struct {
	role record.Role
	name string
}

// gaps counts the records for which a choice mattered, and those in which only an alternative had a value.
type gaps struct {
	choice
	alternative             string
	records, filled, missed int
}

// sparseColumn is the doubt about a column that is mostly empty beside a full one.
type sparseColumn struct {
	gaps
	error
}

func (h sparseColumn) Unwrap() error { return h.error }

// isDecisive is true where the alternative must be meant. A time that some records have may be the right one,
// and its alternative only a plan.
func (g gaps) isDecisive() bool { return g.role == record.Lane || g.filled == 0 }

// weighAlternatives looks at a finished run's cells.
func (c *collector) weighAlternatives(r record.Record, e record.Entry) {
	matters := [...]bool{
		record.Lane:     c.options.Lane == "",
		record.Start:    e.End != "" || e.Duration != "",
		record.End:      e.Start != "" && e.Duration == "",
		record.Duration: (e.Start != "") != (e.End != ""),
	}
	for what, alternatives := range r.Alternatives[:len(matters)] {
		if len(alternatives) == 0 || !matters[what] {
			continue
		}
		chosen := choice{record.Role(what), r.NameOf(record.Role(what))}
		i := slices.IndexFunc(c.gaps, func(g gaps) bool { return g.choice == chosen })
		if i < 0 && len(c.gaps) == maxLayouts {
			continue
		}
		if i < 0 {
			i = len(c.gaps)
			c.gaps = append(c.gaps, gaps{choice: chosen})
		}
		c.gaps[i].weigh(r, alternatives)
	}
}

func (g *gaps) weigh(r record.Record, alternatives []int) {
	g.records++
	if r.IsFilled(r.Column[g.role]) {
		g.filled++
	} else if i := slices.IndexFunc(alternatives, r.IsFilled); i >= 0 {
		g.missed++
		g.alternative = strings.TrimSpace(r.Names[alternatives[i]])
	}
}

func (c *collector) findSparseColumn() error {
	for _, g := range c.gaps {
		if 2*g.missed > g.records {
			return sparseColumn{g, parse.BadFile("column %.60q is empty in %d of %d records, where %.60q is not; "+
				"say which gives the %s with %s",
				g.name, g.records-g.filled, g.records, g.alternative, g.role, g.role.Option())}
		}
	}
	return nil
}

// passOverSparse gives the roles of the columns that an earlier reading found sparse to their alternatives.
func (c *collector) passOverSparse(l *record.Layout) {
	for _, empty := range c.sparse {
		r := empty.role
		if len(l.Alternatives[r]) > 0 && l.NameOf(r) == empty.name {
			l.Assign(r, l.Alternatives[r])
			c.note(fmt.Sprintf("passed over column %.60q, which is mostly empty", empty.name))
		}
	}
}

// outcomeOf lets the alternatives speak where the first choice is empty, is a count, or says only that the run is over.
func (c *collector) outcomeOf(r record.Record) (record.Record, outcome.Outcome) {
	v := r.Outcome()
	for _, alternative := range r.Alternatives[record.Outcome] {
		text := strings.ToLower(r.Get(record.Outcome))
		isSilent := v == outcome.NoOutcome || v == outcome.Unreadable && strings.Trim(text, parse.Digits) == ""
		isOnlyOver := v == outcome.Succeeded && parse.Among(" completed complete done finished ", text)
		if !isSilent && !isOnlyOver {
			break
		}
		columns := *r.Layout
		columns.Column[record.Outcome] = alternative
		other := record.Record{Layout: &columns, Cells: r.Cells, Kinds: r.Kinds}
		if second := other.Outcome(); isSilent && second != outcome.NoOutcome || second == outcome.Failed {
			r, v = other, second
			c.note(fmt.Sprintf("read some outcomes from %.60q", r.NameOf(record.Outcome)))
		}
	}
	return r, v
}

// missingOutcomes refuses a column that has a value for only a few runs, which are then seldom a fair sample.
func (c *collector) missingOutcomes() error {
	i := slices.IndexFunc(c.result.Skipped, func(s Skip) bool { return s.Code == skipFor(outcome.NoOutcome).Code })
	if i < 0 || c.tool != "" || c.options.OutcomeColumn != "" || c.result.Skipped[i].Count <= len(c.result.Runs) {
		return nil
	}
	return parse.BadFile("%d of %d records have no outcome, the first at %s; fill them in, "+
		"or name the column with %s (none, if no run failed)",
		c.result.Skipped[i].Count, c.result.Rows, c.result.Skipped[i].First, record.Outcome.Option())
}

// unnamedOutcomes are the columns, in a file with no outcome column, that have held only words of outcome.
type unnamedOutcomes struct {
	records int
	paths   []string
	failing map[string]string // a word of failure that a column has held
}

func (c *collector) lookForOutcomes(r record.Record) {
	const enough = 1000
	u := &c.unnamed
	if r.Column[record.Outcome] >= 0 || c.options.OutcomeColumn != "" || c.tool != "" || r.HasEtaShape() || u.records == enough {
		return
	}
	u.records++
	values := r.Members()
	if u.records == 1 {
		u.failing = map[string]string{}
		values.EachValue("", 0, func(path, cell string) {
			if outcome.OfWord(cell) != outcome.Unreadable && path != r.NameOf(record.Lane) && path != r.NameOf(record.Item) {
				u.paths = append(u.paths, path)
			}
		})
	}
	u.paths = slices.DeleteFunc(u.paths, func(path string) bool {
		cell, _, _ := values.Reach(path, false)
		v := outcome.OfWord(cell)
		if v == outcome.Failed {
			u.failing[path] = strings.Clone(cell)
		}
		return v == outcome.Unreadable && parse.Trim(cell) != ""
	})
}

// doubt keeps failures from being counted as successes.
func (u *unnamedOutcomes) doubt() error {
	for _, path := range u.paths {
		if word := u.failing[path]; word != "" {
			return parse.BadFile("no column is named like an outcome, but one holds %.60q; name it with %s (outcomes are in %.80q), "+
				"or give none if no run failed", word, record.Outcome.Option(), path)
		}
	}
	return nil
}
