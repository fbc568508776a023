package request

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// ChatAdvice is how a chat command sets an argument, or "" when it cannot.
func ChatAdvice(argument string) string {
	return map[string]string{
		"retry_failures": `add "no retries"`, "lanes": `add "4 at once"`, "avg_run_minutes": `adding how long one takes, as in "6m each"`,
		"kanban_assignee": "/eta @<assignee>", "cron_job": "/eta cron <job>",
	}[argument]
}

// ChatOptions goes with the usage of a chat command.
const ChatOptions = `/eta cron lists the jobs. You can add "by 17:00", "4 at once", "6m each" or "no retries".`

// chatFlag gives the argument for the command line's spelling of an option, or "".
func chatFlag(flag string) string {
	return map[string]string{
		laneOption: "lane", "--by": "deadline", "--deadline": "deadline", "--retry-failures": "retry_failures",
		"--lanes": "lanes", "--workers": "lanes", "-j": "lanes",
	}[flag]
}

// chat is a command's words, less the options that have been taken out of them.
type chat struct {
	words   []string
	options map[string]string
	// repeated says that an option was given twice.
	repeated bool
}

func readChat(words []string) chat {
	c := chat{options: map[string]string{}}
	for len(words) > 0 {
		words = words[c.read(words):]
	}
	c.takeDeadline()
	return c
}

// read takes an option or one plain word, and says how many words that was.
func (c *chat) read(words []string) int {
	flag, value, glued := strings.Cut(words[0], "=")
	name := chatFlag(flag)
	switch named := c.isNamed(); {
	case name == "deadline" && named:
		c.words = append(c.words, "by", value)
	case name != "" && glued:
		c.set(name, value)
	case name != "" && len(words) > 1:
		c.set(name, words[1])
		return 2
	case named && startsWith(words, "no", "retries"):
		c.set("retry_failures", "false")
		return 2
	case named && startsWith(words[1:], "at", "once"):
		c.set("lanes", words[0])
		return 3
	case named && startsWith(words[1:], "each"):
		c.set("avg_run_minutes", words[0])
		return 2
	default:
		c.words = append(c.words, words[0])
	}
	return 1
}

// nameLength is how many of the words name the work. Those are never part of an option.
func (c *chat) nameLength() int {
	switch {
	case c.options["lane"] != "":
		return 0
	case startsWith(c.words, "cron"):
		return 2
	}
	return 1
}

func (c *chat) isNamed() bool { return len(c.words) >= c.nameLength() }

func (c *chat) set(name, value string) {
	_, twice := c.options[name]
	c.repeated = c.repeated || twice
	c.options[name] = value
}

// takeDeadline takes all that follows "by", as a deadline may be several words.
func (c *chat) takeDeadline() {
	for i := c.nameLength(); i < len(c.words)-1; i++ {
		if startsWith(c.words[i:], "by") {
			c.set("deadline", strings.Join(c.words[i+1:], " "))
			c.words = c.words[:i]
		}
	}
}

func startsWith(words []string, start ...string) bool {
	return len(words) >= len(start) && slices.EqualFunc(words[:len(start)], start, strings.EqualFold)
}

// ParseCommand reads a chat command's words as a question, and reports false when they fit no form.
func ParseCommand(words []string) (EstimateArgs, bool) {
	c := readChat(words)
	if lane, chosen := c.options["lane"]; chosen {
		c.words = append([]string{laneOption, lane}, c.words...)
	}
	named, ok := NameWords(c.words)
	if !ok || strings.Trim(named["remaining_items"]+named["queue_ahead"], "0123456789") != "" {
		return EstimateArgs{}, false
	}
	maps.Copy(c.options, named)
	args, ok := decodeChat[EstimateArgs](c)
	return args, ok && args.complete() == nil
}

// ParseBoardCommand reads "board [name] [by time]".
func ParseBoardCommand(words []string) (BoardArgs, bool) {
	c := readChat(words)
	if !startsWith(c.words, "board") || len(c.words) > 2 {
		return BoardArgs{}, false
	}
	c.options["board"] = cmp.Or(c.words[1:]...)
	return decodeChat[BoardArgs](c)
}

func decodeChat[A any](c chat) (A, bool) {
	data, _ := json.Marshal(c.options) // strings always encode
	args, err := DecodeArgs[A](data)
	return args, err == nil && !c.repeated
}
