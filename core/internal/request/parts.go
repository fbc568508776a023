package request

import "strings"

// argumentMark stands on both sides of an argument's name. It is a Unicode noncharacter, which is
// reserved for such private use and which %q spells out.
const argumentMark = "\uFDD0"

// Arg marks an argument's JSON name in a message on its way to [Errorf] or [Split], so that each surface
// can show its own word for it.
func Arg(name string) string { return argumentMark + name + argumentMark }

// Part is a piece of a message.
type Part struct {
	Text string `json:"text"`
	// Argument says that Text is an argument's JSON name.
	Argument bool `json:"argument,omitempty"`
}

// Parts is a message, cut where it names an argument.
type Parts []Part

// Split cuts a message at the names that [Arg] marked.
func Split(marked string) (parts Parts) {
	for i, text := range strings.Split(marked, argumentMark) {
		if text != "" {
			parts = append(parts, Part{Text: text, Argument: i%2 == 1})
		}
	}
	return parts
}

// Reword gives the message with a surface's own word for each argument.
func (p Parts) Reword(wordFor func(argument string) string) string {
	var message strings.Builder
	for _, part := range p {
		if part.Argument {
			message.WriteString(wordFor(part.Text))
		} else {
			message.WriteString(part.Text)
		}
	}
	return message.String()
}

// String gives the message with the arguments' JSON names.
func (p Parts) String() string {
	return p.Reword(func(argument string) string { return argument })
}
