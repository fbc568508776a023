package runfile

import (
	"fmt"
	"slices"
	"strings"
)

// A rival is a column whose name also fits a role. The cells decide whether it takes the place of the first choice.

// choice is a column in a role.
type choice struct {
	role role
	name string
}

// gaps counts the records for which a choice mattered, and those in which only a rival had a value.
type gaps struct {
	choice
	rival                   string
	records, filled, missed int
}

// hollow is the doubt about a column that is mostly empty beside a full one.
type hollow struct {
	gaps
	error
}

func (h hollow) Unwrap() error { return h.error }

// isDecisive is true where the rival must be meant. A time that some records have may be the right one,
// and its rival only a plan.
func (g gaps) isDecisive() bool { return g.role == lane || g.filled == 0 }

// weighRivals looks at a finished run's cells.
func (c *collector) weighRivals(r record, e entry) {
	matters := [...]bool{
		lane:     c.options.Lane == "",
		start:    e.end != "" || e.duration != "",
		end:      e.start != "" && e.duration == "",
		duration: (e.start != "") != (e.end != ""),
	}
	for what, rivals := range r.rivals[:len(matters)] {
		if len(rivals) == 0 || !matters[what] {
			continue
		}
		chosen := choice{role(what), r.nameOf(role(what))}
		i := slices.IndexFunc(c.gaps, func(g gaps) bool { return g.choice == chosen })
		if i < 0 && len(c.gaps) == maxLayouts {
			continue
		}
		if i < 0 {
			i = len(c.gaps)
			c.gaps = append(c.gaps, gaps{choice: chosen})
		}
		c.gaps[i].weigh(r, rivals)
	}
}

func (g *gaps) weigh(r record, rivals []int) {
	g.records++
	if r.isFilled(r.column[g.role]) {
		g.filled++
	} else if i := slices.IndexFunc(rivals, r.isFilled); i >= 0 {
		g.missed++
		g.rival = strings.TrimSpace(r.names[rivals[i]])
	}
}

func (r record) isFilled(column int) bool {
	text := trim(r.cell(column))
	return text != "" && !isMissing(text) && r.kind(column) != nested
}

func (c *collector) hollowColumn() error {
	for _, g := range c.gaps {
		if 2*g.missed > g.records {
			return hollow{g, badFile("column %.60q is empty in %d of %d records, where %.60q is not; say which gives the %s with %s",
				g.name, g.records-g.filled, g.records, g.rival, g.role, g.role.option())}
		}
	}
	return nil
}

// passOverHollow gives the roles of the columns that an earlier reading found hollow to their rivals.
func (c *collector) passOverHollow(l *layout) {
	for _, empty := range c.hollow {
		r := empty.role
		if len(l.rivals[r]) > 0 && l.nameOf(r) == empty.name {
			l.assign(r, l.rivals[r], c.options)
			c.note(fmt.Sprintf("passed over column %.60q, which is mostly empty", empty.name))
		}
	}
}

// outcomeOf lets the rivals speak where the first choice is empty, is a count, or says only that the run is over.
func (c *collector) outcomeOf(r record) (record, verdict) {
	v := r.verdict()
	for _, rival := range r.rivals[outcome] {
		text := strings.ToLower(r.get(outcome))
		isSilent := v == noOutcome || v == unreadable && strings.Trim(text, digits) == ""
		isOnlyOver := v == succeeded && among(" completed complete done finished ", text)
		if !isSilent && !isOnlyOver {
			break
		}
		columns := *r.layout
		columns.column[outcome] = rival
		other := record{&columns, r.cells, r.kinds}
		if second := other.verdict(); isSilent && second != noOutcome || second == failed {
			r, v = other, second
			c.note(fmt.Sprintf("read some outcomes from %.60q", r.nameOf(outcome)))
		}
	}
	return r, v
}

// missingOutcomes refuses a column that has a value for only a few runs, which are then seldom a fair sample.
func (c *collector) missingOutcomes() error {
	i := slices.IndexFunc(c.result.Skipped, func(s Skip) bool { return s.Code == noOutcome.skip().Code })
	if i < 0 || c.tool != "" || c.options.OutcomeColumn != "" || c.result.Skipped[i].Count <= len(c.result.Runs) {
		return nil
	}
	return badFile("%d of %d records have no outcome, the first at %s; fill them in, or name the column with %s (none, if no run failed)",
		c.result.Skipped[i].Count, c.result.Rows, c.result.Skipped[i].First, outcome.option())
}

// unnamedOutcomes are the columns, in a file with no outcome column, that have held only words of outcome.
type unnamedOutcomes struct {
	records int
	paths   []string
	failing map[string]string // a word of failure that a column has held
}

func (c *collector) lookForOutcomes(r record) {
	const enough = 1000
	u := &c.unnamed
	if r.column[outcome] >= 0 || c.options.OutcomeColumn != "" || c.tool != "" || r.hasOwnShape() || u.records == enough {
		return
	}
	u.records++
	values := r.members()
	if u.records == 1 {
		u.failing = map[string]string{}
		values.eachValue("", 0, func(path, cell string) {
			if verdictOfWord(cell) != unreadable && path != r.nameOf(lane) && path != r.nameOf(item) {
				u.paths = append(u.paths, path)
			}
		})
	}
	u.paths = slices.DeleteFunc(u.paths, func(path string) bool {
		cell, _, _ := values.reach(path, false)
		v := verdictOfWord(cell)
		if v == failed {
			u.failing[path] = strings.Clone(cell)
		}
		return v == unreadable && trim(cell) != ""
	})
}

// doubt keeps failures from being counted as successes.
func (u *unnamedOutcomes) doubt() error {
	for _, path := range u.paths {
		if word := u.failing[path]; word != "" {
			return badFile("no column is named like an outcome, but one holds %.60q; name it with %s (outcomes are in %.80q), "+
				"or give none if no run failed", word, outcome.option(), path)
		}
	}
	return nil
}
