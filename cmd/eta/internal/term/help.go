package term

import (
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

// Help writes text that is laid out in two columns.
func (s *Screen) Help(text string) {
	for _, line := range stack(text, s.Width()) {
		s.Line(Plain, line)
	}
}

// stack puts the second column under the first in each paragraph that is too wide.
func stack(text string, width int) (stacked []string) {
	for paragraph := range strings.SplitSeq(strings.TrimRight(text, "\n"), "\n\n") {
		lines := strings.Split(paragraph, "\n")
		tooWide := width > 0 && slices.ContainsFunc(lines, func(line string) bool { return uniseg.StringWidth(line) > width })
		if tooWide && lines[0] == "DESCRIPTION:" {
			lines = joinProse(lines)
		}
		for _, line := range lines {
			indent := indentOf(line)
			if name, about, found := strings.Cut(line[len(indent):], "  "); found && tooWide {
				stacked = append(stacked, indent+name, indent+"  "+strings.TrimSpace(about))
			} else {
				stacked = append(stacked, line)
			}
		}
		stacked = append(stacked, "")
	}
	return stacked[:len(stacked)-1]
}

// joinProse undoes the breaks inside a description's sentences. Its examples are indented further, and keep theirs.
func joinProse(lines []string) (joined []string) {
	isProse := func(line string) bool { return len(lines) > 1 && indentOf(line) == indentOf(lines[1]) }
	for i, line := range lines {
		if i > 1 && isProse(line) && isProse(lines[i-1]) && !strings.HasSuffix(lines[i-1], ".") {
			joined[len(joined)-1] += " " + strings.TrimSpace(line)
		} else {
			joined = append(joined, line)
		}
	}
	return joined
}
