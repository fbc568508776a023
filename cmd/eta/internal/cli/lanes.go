package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/core"
)

// --lane is a kind of work and --lanes is how many run at once. This file tells a user who has mixed them up.

// meansAtOnce knows eta's names for --lanes, and those of other tools.
func meansAtOnce(name string) bool {
	return name == "lanes" || slices.Contains(shortNames["lanes"], name) ||
		slices.Contains([]string{"jobs", "parallel", "concurrency", "threads", "P"}, name)
}

// noLanesOption is for such a name that the command does not have.
func noLanesOption(command *cli.Command, typed string) error {
	switch {
	case findFlag(command.Flags, "lanes") != nil:
		return fmt.Errorf("there is no option %s; for how many run at once, use --lanes or -j", typed)
	case command.Name == runName:
		return fmt.Errorf("eta run times one command, so it takes no %s; put the command's own options after its name", typed)
	}
	message := fmt.Sprintf("%s is how many run at once, which only estimate, backtest and watch FILE take", typed)
	if findFlag(command.Flags, "lane") != nil {
		message += "; for a kind of work, use --lane"
	}
	return invalid(message)
}

// checkLanesValue refuses a name. The core judges all that begins as a number does.
func checkLanesValue(typed, value string) error {
	value = strings.TrimSpace(value)
	if value == "" || strings.ContainsAny(value[:1], digits+"+-.") {
		return nil
	}
	return invalid(fmt.Sprintf("%s is how many run at once, so it must be a whole number; for the lane %.60q, use --lane", typed, value))
}

func invalid(message string) error { return &core.Error{Code: "invalid_argument", Message: message} }

// checkLane refuses a lane that is given twice, and queries a number that is no lane's name.
func (in invocation) checkLane() error {
	lane := strings.TrimSpace(in.String("lane"))
	word := strings.TrimSpace(in.Args().First())
	if lane == "" {
		return nil
	}
	twice := word != "" && word != lane && in.takesForLane(word)
	count, err := strconv.ParseUint(lane, 10, 10) // more would be an id or a year
	counts := err == nil && findFlag(in.Command.Flags, "lanes") != nil && !in.IsSet("lanes")
	hint := fmt.Sprintf("--lane names a kind of work; for %d at once, use --lanes %[1]d", count)
	switch {
	case twice && counts:
		return invalid(hint)
	case twice:
		return invalid(fmt.Sprintf("the lane is given twice, as %.60q and as --lane %.60q; leave one out", word, lane))
	case counts && !slices.Contains(in.laneNames(""), lane):
		in.errOut.Line(term.Yellow, "eta: "+hint)
		return in.errOut.Flush()
	}
	return nil
}

// takesForLane reports whether the command's first word can only be meant as a lane.
func (in invocation) takesForLane(word string) bool {
	if in.Command.Name == "estimate" {
		return !strings.ContainsAny(word[:1], digits+"+-.")
	}
	return in.Command.ArgsUsage == "[lane]" || in.Command.ArgsUsage == "<lane>"
}
