package request

import (
	"strings"

	"github.com/kballard/go-shellquote"
)

// SplitCommand splits the text after /eta as a shell would, or on spaces when its quotes do not pair.
func SplitCommand(text string) []string {
	words, err := shellquote.Split(text)
	if err != nil {
		return strings.Fields(text)
	}
	return words
}

// laneOption goes before a lane whose name would be read as something else, such as cron or @scope/pkg.
const laneOption = "--lane"

// NameWords says which estimate argument each word of a command is. It reports false for too many words.
func NameWords(words []string) (map[string]string, bool) {
	names := []string{"lane", "remaining_items", "queue_ahead"}
	switch {
	case len(words) > 1 && words[0] == laneOption:
		words = words[1:]
	case len(words) > 1 && strings.EqualFold(words[0], "cron"):
		names, words = []string{"cron_job", "remaining_items"}, words[1:]
	case len(words) > 0 && len(words[0]) > 1 && words[0][0] == '@':
		names, words = []string{"kanban_assignee", "board"}, append([]string{words[0][1:]}, words[1:]...)
	}
	if len(words) > len(names) {
		return nil, false
	}
	named := map[string]string{}
	for i, word := range words {
		named[names[i]] = word
	}
	return named, true
}
