package term

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/eta/eta/core"
)

// maxSessionsInLine keeps the line short enough to share a status bar.
const maxSessionsInLine = 3

// OneLine is the running sessions as plain text for tmux or a shell prompt, or empty when there are none.
// Each shows its first run and a count of the others.
func OneLine(rows []core.SessionRow, now time.Time) string {
	var parts []string
	for _, row := range rows[:min(len(rows), maxSessionsInLine)] {
		first := row.RunEstimates[0]
		part := Fit(inert(runName(first)), maxStatusLabel) + " "
		if first.Batch != nil {
			part += batchCounts(*first.Batch) + " "
		}
		for _, span := range statusChip(first, now) {
			part += span.Text
		}
		if others := len(row.RunEstimates) - 1; others > 0 {
			part += fmt.Sprintf(" +%d", others)
		}
		parts = append(parts, part)
	}
	if len(rows) > maxSessionsInLine {
		parts = append(parts, fmt.Sprintf("%d more", len(rows)-maxSessionsInLine))
	}
	return strings.Join(parts, " · ")
}

// inert replaces all that tmux or a shell could take for a command, a style or an expansion.
// Escaping would not do, as each of them escapes differently.
func inert(label string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" -./:+,=@", r) || unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) {
			return r
		}
		return '_'
	}, label)
}
