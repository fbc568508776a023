package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/mcp"
	"github.com/eta/eta/cmd/eta/internal/term"
)

func mcpCommand() *cli.Command {
	return &cli.Command{
		Name: "mcp", Usage: "Offer eta's tools to an agent, as an MCP server",
		Description: `The agent starts it, and speaks to it on standard input and output.

Examples:
  claude mcp add --scope user eta -- eta mcp
  codex mcp add eta -- eta mcp`,
		Action: action(serveMCP),
	}
}

func serveMCP(in invocation) error {
	if err := in.wantArguments(0, 0); err != nil {
		return err
	}
	stopped, stop := signal.NotifyContext(in.Context.Context, os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first signal lets the calls under way end. A second does not wait.
	context.AfterFunc(stopped, stop)
	if term.InputIsTerminal() {
		in.errOut.Line(term.Dim, "This is an MCP server, for an agent to start; see: eta mcp --help. Ctrl-C stops it.")
		if err := in.errOut.Flush(); err != nil {
			return err
		}
	}
	return mcp.Serve(stopped, in.host, in.App.Version)
}
