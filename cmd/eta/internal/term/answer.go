package term

import (
	"slices"
	"strings"

	"github.com/eta/eta/core"
)

// Answer writes a forecast, and on a terminal its spread. Advice gives the flag that sets an argument.
func (s *Screen) Answer(answer core.Answer, advice func(argument string) string) {
	for i, line := range answer.AdvisedLines(advice) {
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
	// The curve counts from now, which is not when a scheduled job will start.
	scheduled := answer.KeyNumbers.Cron != nil && answer.KeyNumbers.Cron.NextLikelyAt != nil
	if s.Terminal && answer.CurveSeconds != nil && !scheduled {
		s.spread(answer)
	}
	s.timeline(answer)
	isNewLane := answer.SuggestedLane == "" && answer.KeyNumbers.Kanban == nil && answer.KeyNumbers.Cron == nil
	if isNewLane && slices.Contains(answer.Needs, "avg_run_minutes") {
		s.List(Dim, "Or give it runs:", []string{"eta record <lane> 6m", "eta import <file>"})
	}
}

// Notes writes a reply's notes.
func (s *Screen) Notes(notes []string) {
	for _, note := range notes {
		s.Line(Dim, "Note: "+note)
	}
}
