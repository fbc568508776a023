package request

import (
	"strconv"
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

// ParseCommand reads a command's words as a question, and reports false when they fit no form.
func ParseCommand(words []string) (args EstimateArgs, ok bool) {
	if len(words) < 2 || len(words) > 3 {
		return args, false
	}
	args.Lane = words[0]
	args.RemainingItems, ok = parseCount(words[1])
	if ok && len(words) == 3 {
		args.QueueAhead, ok = parseCount(words[2])
	}
	return args, ok
}

func parseCount(word string) (*int, bool) {
	count, err := strconv.ParseUint(word, 10, strconv.IntSize-1)
	return new(int(count)), err == nil
}
