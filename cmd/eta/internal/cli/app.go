// Package cli turns command lines into requests and shows the replies.
package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/core"
)

// release is set by the release build. Other builds report the module's version.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); release == "" && ok {
		return strings.Trim(info.Main.Version, "()")
	}
	return release
}

// Main runs a command line and returns the exit code.
func Main(argv []string) (code int) {
	out, errOut := term.NewScreen(os.Stdout), term.NewScreen(os.Stderr)
	defer func() {
		if cause := recover(); cause != nil {
			report(errOut, fmt.Errorf("eta hit a fault of its own; please report it: %v", cause), &commandLine{})
			code = 1
		}
	}()
	app := newApp(out, errOut)
	line := newCommandLine(app)
	args, err := line.arrange(argv[1:])
	if err == nil {
		for _, warning := range line.warnings {
			errOut.Line(term.Yellow, "eta: "+warning)
		}
		_ = errOut.Flush() // a warning is not worth failing the command for
		line.lightenFlags()
		err = app.Run(append([]string{app.Name}, args...))
	}
	if flushErr := out.Flush(); err == nil && flushErr != nil {
		err = fmt.Errorf("writing the output: %w", flushErr)
	}
	_ = errOut.Flush() // there is nowhere left to report it
	if errors.Is(err, errNotGreen) {
		return 1
	}
	// An agent shows a hook's failure to its user, or worse. A person at a terminal does want to hear of it.
	if err != nil && (len(argv) < 2 || argv[1] != "hook" || term.InputIsTerminal()) {
		report(errOut, err, line)
		return 1
	}
	return 0
}

func report(errOut *term.Screen, err error, line *commandLine) {
	failure, ok := errors.AsType[*core.Error](err)
	if !ok {
		failure = &core.Error{Code: "command_failed"}
	}
	if line.asJSON() {
		_ = printJSON(errOut, core.Error{Message: err.Error(), Code: failure.Code})
	} else {
		errOut.Line(term.Red, "eta: "+reworded(err, line.flagFor))
	}
	_ = errOut.Flush()
}

func newApp(out, errOut *term.Screen) *cli.App {
	app := &cli.App{
		Name:    "eta",
		Usage:   "when will this be done? A range from real run history",
		Version: version(),
		UsageText: `eta                               list the lanes, and Hermes's work
eta <lane> <remaining> [ahead]    forecast that many items
eta @<assignee> [board]           a Hermes kanban assignee's tasks
eta cron <job> [remaining]        a Hermes cron job
eta cron                          list the cron jobs
eta <command> [options]`,
		Description: `Examples:
  eta record writer 6m              remember one finished run
  eta import builds.csv             or many at once
  eta writer 14 --lanes 2           14 items, two at a time
  eta help estimate                 every option of a forecast`,
		Commands: []*cli.Command{
			estimateCommand(), boardCommand(), recordRunCommand(), historyCommand(), importCommand(),
			exportCommand(), forgetCommand(), backtestCommand(),
			runCommand(), watchCommand(), ghCommand(), liveCommand(),
			statuslineCommand(), hookCommand(), installCommand(), uninstallCommand(), doctorCommand(),
			configCommand(), serveCommand(), mcpCommand(), rpcCommand(), completionCommand(), completeCommand(), versionCommand(),
		},
		Flags:     commonFlags(),
		Action:    action(overview),
		Writer:    out,
		ErrWriter: errOut,
		// Errors are reported once, by Main.
		ExitErrHandler: func(*cli.Context, error) {},
		OnUsageError:   usageError,
		// A comma in a value is a decimal mark or part of a name more often than a separator.
		DisableSliceFlagSeparator: true,
	}
	prepare(app.Commands)
	cli.HelpPrinter = func(_ io.Writer, template string, data any) {
		var text strings.Builder
		cli.HelpPrinterCustom(&text, template, data, nil)
		out.Help(text.String())
	}
	return app
}

func prepare(commands []*cli.Command) {
	for _, command := range commands {
		command.Flags = append(command.Flags, commonFlags()...)
		command.OnUsageError = usageError
		// Otherwise a lane or a file named "help" or "h" could not be reached.
		command.HideHelpCommand = true
		prepare(command.Subcommands)
	}
}

func usageError(c *cli.Context, err error, _ bool) error {
	return fmt.Errorf("%w; see: %s --help", err, c.Command.HelpName)
}

func versionCommand() *cli.Command {
	return &cli.Command{
		Name: "version", Usage: "Print the version",
		Action: func(c *cli.Context) error {
			if c.Bool("json") {
				return json.NewEncoder(c.App.Writer).Encode(map[string]string{"version": c.App.Version})
			}
			cli.ShowVersion(c)
			return nil
		},
	}
}
