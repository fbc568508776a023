package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/internal/typed"
)

// commandLine is what has been read of a command line.
type commandLine struct {
	app                    *cli.App
	path, flags, arguments []string
	// command is the deepest one named so far, and choices are those that the next word may name.
	command *cli.Command
	choices []*cli.Command
	// given holds the last use of each flag, by its first name.
	given map[string]givenFlag
	// ownFlags says that a flag other than the common ones was given.
	ownFlags bool
	warnings []string
}

type givenFlag struct{ typed, value string }

func newCommandLine(app *cli.App) *commandLine {
	return &commandLine{app: app, command: app.Command("estimate"), choices: app.Commands, given: map[string]givenFlag{}}
}

// arrange rewrites a command line as "command flags -- arguments", because urfave/cli stops reading
// flags at the first argument. A line that names no command is an estimate.
func (l *commandLine) arrange(words []string) ([]string, error) {
	// urfave/cli's help command sees only top-level commands, and does not list theirs.
	if len(words) > 1 && words[0] == "help" && l.app.Command(words[1]) != nil {
		return l.arrange(append([]string{"--help"}, words[1:]...))
	}
	if len(words) > 0 && (words[0] == completeName || words[0] == "help" || words[0] == "--version" || words[0] == "-v") {
		return words, nil
	}
	if err := l.read(words); err != nil {
		return nil, err
	}
	if l.path == nil {
		if len(l.arguments) == 0 && !l.ownFlags {
			return l.flags, nil
		}
		l.path = []string{"estimate"}
	}
	if slices.Contains(l.flags, "--help") {
		return append(l.path, "--help"), nil
	}
	return slices.Concat(l.path, l.flags, []string{"--"}, l.arguments), nil
}

// read gives the first mistake, but reads on, as a later --json says how to report it.
func (l *commandLine) read(words []string) (mistake error) {
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		switch {
		case word == "--":
			l.arguments = append(l.arguments, words...)
			words = nil
		case word == "-h" || word == "--help":
			l.flags = append(l.flags, "--help")
		case isFlag(word):
			var err error
			words, err = l.readFlag(word, words)
			mistake = cmp.Or(mistake, err)
		case mistake != nil:
		case slices.Equal(l.path, []string{runName}): // from the program's name on, the words are its own
			l.arguments = append([]string{word}, words...)
			words = nil
		default:
			l.readWord(word)
		}
	}
	return mistake
}

// flagFor is the word for an argument in an error: its flag, spelled as the user did.
func (l *commandLine) flagFor(argument string) string {
	if flag := findFlag(l.command.Flags, strings.ReplaceAll(argument, "_", "-")); flag != nil {
		return cmp.Or(l.given[flag.Names()[0]].typed, flagFor(l.command, argument))
	}
	return flagFor(l.command, argument)
}

const digits = "0123456789"

// isFlag lets "-" and negative numbers through as arguments.
func isFlag(word string) bool {
	return len(word) > 1 && word[0] == '-' && !strings.ContainsRune(digits+".", rune(word[1]))
}

func (l *commandLine) readWord(word string) {
	named := slices.IndexFunc(l.choices, func(c *cli.Command) bool { return c.HasName(word) })
	if named < 0 {
		l.arguments = append(l.arguments, word)
		l.choices = nil
		return
	}
	l.command = l.choices[named]
	l.path = append(l.path, word)
	l.choices = l.command.Subcommands
}

func (l *commandLine) readFlag(word string, rest []string) ([]string, error) {
	if count, glued := strings.CutPrefix(word, "-j"); glued && count != "" && strings.Trim(count, digits) == "" {
		word = "-j=" + count
	}
	typed, value, hasValue := strings.Cut(word, "=")
	name := strings.ReplaceAll(strings.TrimLeft(typed, "-"), "_", "-")
	flag := findFlag(l.command.Flags, name)
	if flag == nil {
		return rest, l.noSuchFlag(typed, name)
	}
	_, isSwitch := flag.(*cli.BoolFlag)
	switch {
	case hasValue:
	case isSwitch && (len(rest) == 0 || rest[0] != "true" && rest[0] != "false"):
		value = "true"
	case len(rest) == 0 || rest[0] == "--":
		return rest, fmt.Errorf("%s needs a value", typed)
	default:
		value, rest = rest[0], rest[1:]
	}
	for slices.Contains(flag.Names(), "deadline") && len(rest) > 0 && l.continuesDeadline(value, rest[0]) {
		value, rest = value+" "+rest[0], rest[1:]
	}
	return rest, l.give(flag, givenFlag{typed, value})
}

func (l *commandLine) noSuchFlag(given, name string) error {
	if meansAtOnce(name) {
		return noLanesOption(l.command, given)
	}
	if near := typed.Nearest(name, flagNames(l.command.Flags)); near != "" {
		return fmt.Errorf("there is no option %s; did you mean --%s?", given, near)
	}
	return fmt.Errorf("there is no option %s; see: eta %s --help", given, strings.Join(l.pathOrEstimate(), " "))
}

func (l *commandLine) give(flag cli.Flag, given givenFlag) (err error) {
	name := flag.Names()[0]
	switch flag.(type) {
	case *cli.BoolFlag:
		given.value, err = switchValue(given)
	case *cli.IntFlag:
		if _, notWhole := strconv.ParseInt(given.value, 0, 0); notWhole != nil {
			err = fmt.Errorf("%s must be a whole number, not %.60q", given.typed, given.value)
		}
	}
	if name == "lanes" {
		err = checkLanesValue(given.typed, given.value)
	}
	_, isList := flag.(*cli.StringSliceFlag)
	// No error, as an alias or a wrapper may set an option that its caller then overrides.
	if before, twice := l.given[name]; twice && !isList && before.value != given.value {
		l.warnings = append(l.warnings,
			fmt.Sprintf("%s takes one value, so %.60q replaces %.60q", given.typed, given.value, before.value))
	}
	l.given[name] = given
	l.flags = append(l.flags, "--"+name+"="+given.value)
	l.ownFlags = l.ownFlags || findFlag(commonFlags(), name) == nil
	return err
}

func switchValue(given givenFlag) (string, error) {
	on, ok := typed.Boolean(given.value)
	if !ok {
		return "", fmt.Errorf("%s must be true or false, not %.60q", given.typed, given.value)
	}
	return strconv.FormatBool(on), nil
}

func (l *commandLine) asJSON() bool { return l.given["json"].value == "true" }

// continuesDeadline keeps the rest of an unquoted "tomorrow 9am" from being read as a count. A bare
// number is part of the deadline only when that has no time yet and the count has been given.
func (l *commandLine) continuesDeadline(deadline, next string) bool {
	counted := len(l.arguments) >= 2
	if strings.Trim(next, digits) == "" {
		return counted && !strings.ContainsAny(deadline, digits)
	}
	isTime := strings.IndexAny(next, digits) == 0 || strings.EqualFold(next, "am") || strings.EqualFold(next, "pm")
	return !isFlag(next) && (counted || isTime)
}

func (l *commandLine) pathOrEstimate() []string {
	if l.path == nil {
		return []string{"estimate"}
	}
	return l.path
}

func findFlag(flags []cli.Flag, name string) cli.Flag {
	for _, flag := range flags {
		if hasName(flag, name) {
			return flag
		}
	}
	return nil
}

// flagNames lists the names that follow two dashes.
func flagNames(flags []cli.Flag) (names []string) {
	for _, flag := range flags {
		names = append(names, flag.Names()...)
	}
	return slices.DeleteFunc(names, func(name string) bool { return len(name) == 1 })
}

func commandNames(commands []*cli.Command) (names []string) {
	for _, command := range commands {
		if !command.Hidden {
			names = append(names, command.Name)
		}
	}
	return names
}
