package record

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eta/eta/core/internal/runfile/parse"
)

// Untimed is the problem of a layout that has the columns asked for, but too few for the times.
type Untimed struct{}

func (Untimed) Error() string {
	return "a run needs two of start, end and duration, and the columns' names do not show them"
}

// Problem says why runs cannot be read with this layout.
func (l *Layout) Problem() error {
	for r := range NamedRoles {
		i, asked := l.Column[r], l.choices.column(r)
		if i < 0 && asked != "" && !IsNone(asked) {
			return parse.BadFile("%s: there is no column %.60q among %s", r.Option(), asked, ListOf(l.Names))
		}
		if i >= 0 && slices.Contains(l.Names[i+1:], l.Names[i]) {
			return parse.BadFile("two columns are named %.60q; rename one", l.Names[i])
		}
	}
	for _, name := range l.choices.TagColumns() {
		if l.find(name) < 0 {
			return parse.BadFile("%s: there is no column %.60q among %s", TagOption(), name, ListOf(l.Names))
		}
	}
	for _, i := range l.TagColumns {
		if slices.Contains(l.Names[i+1:], l.Names[i]) {
			return parse.BadFile("two columns are named %.60q; rename one, or choose the tags with %s", l.Names[i], TagOption())
		}
	}
	switch {
	case l.Timed():
		return nil
	case l.Tool.Advice != "":
		return NoTimes(l.Tool.Advice)
	}
	return Untimed{}
}

// NoTimes refuses a program's export that lacks the times, with advice on how to export them.
func NoTimes(advice string) error {
	return parse.BadFile("these runs have no start or no end time, so no duration; %s", advice)
}

// ListOf quotes the first few names for a message.
func ListOf(names []string) string {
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
