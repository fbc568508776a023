package term

import (
	"github.com/eta/eta/core"
)

// timeline writes each item's likely start and end, counted from now. Its lane shows when it is not the question's.
func (s *Screen) timeline(answer core.Answer) {
	// Every row is padded to the longest name, which may be a whole command.
	const longestName = 120
	if len(answer.Items) == 0 {
		return
	}
	rows := make([][]Cell, len(answer.Items))
	for i, item := range answer.Items {
		name := Fit(Escape(item.Item), longestName)
		if name == "" {
			name = "(no name)"
		}
		if item.Count > 1 {
			name += " ×" + core.FormatCount(item.Count)
		}
		if item.Lane != "" && answer.Lane != nil && item.Lane != *answer.Lane {
			name += " (" + item.Lane + ")"
		}
		rows[i] = Row(name, startLabel(item.Running, item.StartSeconds), core.FormatDuration(item.EndSeconds))
	}
	s.Put("\n")
	s.Table([]Column{{Title: "ITEM"}, {Title: "STARTS IN", Right: true}, {Title: "DONE IN", Right: true}}, rows)
}

func startLabel(running bool, seconds float64) string {
	switch {
	case running:
		return "running"
	case seconds == 0:
		return "now"
	}
	return core.FormatDuration(seconds)
}
