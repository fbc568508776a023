package wording

import (
	"slices"
	"strings"
)

// Advice gives a surface's own way to set an argument, such as a flag, or "" when it has none.
// It may hold <assignee> or <job>, which a suggested name replaces.
type Advice func(argument string) string

// AdvisedNotes are the notes, each with the surface's word for the argument that acts on it.
func (n Noted) AdvisedNotes(advice Advice) []string {
	notes := slices.Clone(n.Notes)
	for i, argument := range n.NoteArguments {
		if word := advice(argument); word != "" {
			notes[i] = strings.TrimSuffix(notes[i], ".") + " (" + word + ")."
		}
	}
	return notes
}

// AdvisedLines is Lines with the surface's words for the notes' arguments and for what a refusal needs.
func (a Answer) AdvisedLines(advice Advice) []string {
	a.Notes = a.AdvisedNotes(advice)
	lines := a.Lines()
	var words []string
	name := named(a.SuggestedName)
	filled := strings.NewReplacer("<assignee>", name, "<job>", name)
	for _, argument := range a.Needs {
		if word := advice(argument); word != "" {
			words = append(words, filled.Replace(word))
		}
	}
	if len(words) == 0 {
		return lines
	}
	return slices.Insert(lines, 1, "For a time, try "+strings.Join(words, " or ")+".")
}
