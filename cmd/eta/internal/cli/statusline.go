package cli

import (
	"errors"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/agents/claude"
	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/native"
)

func statuslineCommand() *cli.Command {
	return &cli.Command{
		Name: "statusline", Usage: "Print Claude Code's status line for the session on standard input",
		Description: "Claude Code runs this; eta install claude-code sets it up. Between turns it prints only a usage limit that is hit.",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "subagents", Usage: "print the rows of the subagent panel", DisableDefaultText: true},
			&cli.StringFlag{Name: "wrap", Usage: "first show the status line of this shell `COMMAND`"},
		},
		Action: showStatusLine,
	}
}

func showStatusLine(c *cli.Context) error {
	if c.NArg() > 0 || term.InputIsTerminal() {
		return errors.New("statusline reads Claude Code's JSON on standard input and takes no arguments; " +
			"see: eta install claude-code, or eta watch")
	}
	line := claude.StatusLine{
		Subagents: c.Bool("subagents"),
		Wrap:      c.String("wrap"),
		Open:      func() (*native.Host, error) { return openHost(c, func(*native.Options) {}) },
	}
	return line.Show(c.Context, os.Stdin, c.App.Writer.(*term.Screen))
}
