package cli

import (
	"slices"

	"github.com/urfave/cli/v2"
)

// A urfave/cli flag runs a regular expression each time that it is asked its names, and finding one flag asks
// all the others. Left alone, that is an eighth of the time of a forecast.

func hasName(flag cli.Flag, name string) bool {
	switch flag := flag.(type) {
	case *cli.StringFlag:
		return flag.Name == name || slices.Contains(flag.Aliases, name)
	case *cli.StringSliceFlag:
		return flag.Name == name || slices.Contains(flag.Aliases, name)
	case *cli.BoolFlag:
		return flag.Name == name || slices.Contains(flag.Aliases, name)
	}
	return slices.Contains(flag.Names(), name)
}

// lightenFlags is the last step before running a line. It drops the flags of the commands that will not run,
// because urfave/cli writes out the help of every flag that it is given.
func (l *commandLine) lightenFlags() {
	if l.path == nil || l.path[0] == completeName {
		return
	}
	for _, command := range l.app.Commands {
		if !command.HasName(l.path[0]) {
			command.Flags = nil
		}
	}
	rememberNames(l.command.Flags)
}

func rememberNames(flags []cli.Flag) {
	for i, flag := range flags {
		switch flag := flag.(type) {
		case *cli.StringFlag:
			flags[i] = &namedStringFlag{flag, flag.Names()}
		case *cli.StringSliceFlag:
			flags[i] = &namedListFlag{flag, flag.Names()}
		case *cli.BoolFlag:
			flags[i] = &namedBoolFlag{flag, flag.Names()}
		}
	}
}

type namedStringFlag struct {
	*cli.StringFlag
	names []string
}

type namedListFlag struct {
	*cli.StringSliceFlag
	names []string
}

type namedBoolFlag struct {
	*cli.BoolFlag
	names []string
}

func (f *namedStringFlag) Names() []string { return f.names }
func (f *namedListFlag) Names() []string   { return f.names }
func (f *namedBoolFlag) Names() []string   { return f.names }
