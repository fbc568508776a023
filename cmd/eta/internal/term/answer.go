package term

import (
	"strings"

	"github.com/eta/eta/core"
)

// Answer writes a forecast, and on a terminal its spread.
func (s *Screen) Answer(answer core.Answer) {
	for i, line := range answer.Lines() {
		style := Plain
		switch {
		case i == 0 && answer.LikelyAt == nil:
			style = Yellow
		case i == 0:
			style = Bold
		case strings.HasPrefix(line, "Note:"):
			style = Dim
		}
		s.Line(style, line)
	}
	if s.Terminal && answer.CurveSeconds != nil {
		s.spread(answer)
	}
	s.timeline(answer)
	if answer.Status == "no_data" && answer.KeyNumbers.Lanes != nil && answer.KeyNumbers.Kanban == nil && answer.KeyNumbers.Cron == nil {
		s.Line(Dim, "Try: eta record <lane> 6m, eta import <file>, --avg-run-minutes 6 or --running-minutes 4.")
	}
}

// Notes writes a reply's notes.
func (s *Screen) Notes(notes []string) {
	for _, note := range notes {
		s.Line(Dim, "Note: "+note)
	}
}
