package cli

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/core"
	"github.com/eta/eta/internal/schema"
)

func commonFlags() []cli.Flag {
	const category = "On every command:"
	return []cli.Flag{
		&cli.BoolFlag{Name: "json", Category: category, Usage: "print the reply as JSON", DisableDefaultText: true},
		&cli.StringFlag{Name: "now", Category: category, Usage: "answer as of this `TIME`, such as 2027-01-05T12:00:00Z"},
		&cli.StringFlag{Name: "timezone", Category: category, Usage: "IANA `ZONE` for times, such as Europe/Dublin"},
		&cli.StringFlag{Name: "store", Category: category, Usage: "keep runs in this SQLite `FILE`", TakesFile: true},
		&cli.StringFlag{Name: "hermes-home", Category: category, Usage: "use the Hermes home in this `FOLDER`", TakesFile: true},
	}
}

var shortNames = map[string][]string{"remaining_items": {"remaining"}, "deadline": {"by"}, "lanes": {"workers", "j"}}

// flagFor is the command line's word for an argument: the command's flag for it, or else its name in plain words.
func flagFor(command *cli.Command, argument string) string {
	name := strings.ReplaceAll(argument, "_", "-")
	flag := findFlag(command.Flags, name)
	if flag == nil {
		return strings.ReplaceAll(strings.TrimSuffix(argument, "_minutes"), "_", " ")
	}
	for _, short := range []string{"remaining", "by"} {
		if slices.Contains(flag.Names(), short) {
			return "--" + short
		}
	}
	return "--" + name
}

// adviceFor is how to act on a note, or to give what a refusal needs.
func adviceFor(argument string) string {
	return map[string]string{
		"timezone": "--timezone ZONE", "retry_failures": "--retry-failures=false", "lanes": "--lanes N", "method": "--method simulation",
		"guess_minutes": "--guess-minutes", "remaining_items": "--remaining N",
		"avg_run_minutes": "--avg-run-minutes N", "running_minutes": "--running-minutes N",
		"kanban_assignee": "eta @<assignee>", "cron_job": "eta cron <job>",
	}[argument]
}

// reworded is an error's text with another word for each argument that the core names in it.
func reworded(err error, wordFor func(argument string) string) string {
	failure, ok := errors.AsType[*core.Error](err)
	if !ok {
		return err.Error()
	}
	return strings.Replace(err.Error(), failure.Message, failure.Reword(wordFor), 1)
}

func argumentsOf[A any]() []schema.Field { return schema.Of(reflect.TypeFor[A]()).Fields() }

func flagName(argument schema.Field) string { return strings.ReplaceAll(argument.Name, "_", "-") }

// fitsOneFlag is false for objects and lists of them, whose flags are written by hand.
func fitsOneFlag(argument schema.Field) bool {
	switch argument.Kind {
	case schema.Tags, schema.Map, schema.Object:
		return false
	case schema.List:
		return argument.Repeatable()
	default:
		return true
	}
}

// withFlags adds a flag for each argument of A that has none yet. Values stay text, so that the core
// reads and checks them as it does for every other caller.
func withFlags[A any](flags []cli.Flag) []cli.Flag {
	for _, argument := range argumentsOf[A]() {
		name, usage := flagName(argument), argument.Doc
		if argument.Enum != nil {
			usage += ": " + strings.Join(argument.Enum, ", ")
		}
		switch {
		case findFlag(flags, name) != nil || findFlag(commonFlags(), name) != nil:
		case argument.Kind == schema.Boolean:
			flags = append(flags, &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true})
		case argument.Repeatable():
			flags = append(flags, &cli.StringSliceFlag{Name: name, Usage: usage + "; repeat it for each"})
		case fitsOneFlag(argument):
			flags = append(flags, &cli.StringFlag{Name: name, Aliases: shortNames[argument.Name], Usage: usage})
		}
	}
	return flags
}

// flagValues collects the flags that were given for A, by argument name.
func flagValues[A any](c *cli.Context) map[string]any {
	values := map[string]any{}
	for _, argument := range argumentsOf[A]() {
		switch name := flagName(argument); {
		case !c.IsSet(name) || !fitsOneFlag(argument):
		case argument.Repeatable():
			values[argument.Name] = c.StringSlice(name)
		default:
			values[argument.Name] = c.Value(name)
		}
	}
	return values
}

func decode[A any](values map[string]any) (args A, err error) {
	data, err := json.Marshal(values)
	if err != nil {
		return args, err
	}
	return core.DecodeArgs[A](data)
}
