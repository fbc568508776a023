package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native"
)

// invocation is one command being run: its flags, this machine's host and the two output streams.
type invocation struct {
	*cli.Context
	host        *native.Host
	out, errOut *term.Screen
}

// action opens the host for a command.
func action(run func(invocation) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		host, err := openHost(c, func(*native.Options) {})
		if err != nil {
			return err
		}
		in := invocation{Context: c, host: host, out: c.App.Writer.(*term.Screen), errOut: c.App.ErrWriter.(*term.Screen)}
		if err := in.checkLane(); err != nil {
			return err
		}
		return run(in)
	}
}

func openHost(c *cli.Context, adjust func(*native.Options)) (*native.Host, error) {
	options, err := hostOptions(c)
	if err != nil {
		return nil, err
	}
	adjust(&options)
	return native.Open(options)
}

func hostOptions(c *cli.Context) (native.Options, error) {
	options := native.Options{Store: c.String("store"), HermesHome: c.String("hermes-home"), Timezone: c.String("timezone")}
	if c.IsSet("now") {
		var now hostabi.Instant
		if err := now.UnmarshalJSON([]byte(strings.TrimSpace(c.String("now")))); err != nil {
			return options, fmt.Errorf("--now: %w", err)
		}
		options.Now = now.Time()
	}
	options.CatchUp = catchUpWithAgents
	options.Ask = func(ask core.ModelAsk) { askDetached(ask, options.Now) }
	return options, nil
}

// show prints the reply as JSON when that was asked for, and otherwise for a person.
func (in invocation) show(reply any, forPerson func()) error {
	if in.Bool("json") {
		return printJSON(in.out, reply)
	}
	forPerson()
	return nil
}

// wantArguments checks how many arguments were given; a negative most means any number.
func (in invocation) wantArguments(least, most int) error {
	if in.NArg() >= least && (most < 0 || in.NArg() <= most) {
		return nil
	}
	return in.usage()
}

func (in invocation) usage() error {
	return errors.New(strings.TrimSpace("usage: " + in.Command.HelpName + " " + in.Command.ArgsUsage))
}

// flagFor is this command's word for an argument that the core names.
func (in invocation) flagFor(argument string) string {
	return flagFor(in.Command, argument)
}
