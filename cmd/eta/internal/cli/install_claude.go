package cli

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/agents"
	"github.com/eta/eta/cmd/eta/internal/term"
)

func installClaudeCommand() *cli.Command {
	return &cli.Command{
		Name: "claude-code", Usage: "Add eta's hooks and status line to Claude Code's settings",
		Description: `It edits settings.json in CLAUDE_CONFIG_DIR, or in ~/.claude, and keeps what is there. A status line
of your own still shows. Run it again after moving eta.`,
		Action: action(installClaude),
	}
}

func uninstallClaudeCommand() *cli.Command {
	return &cli.Command{Name: "claude-code", Usage: "Remove eta's hooks and give back the status line it wrapped", Action: action(uninstallClaude)}
}

func installClaude(in invocation) error {
	if err := in.wantArguments(0, 0); err != nil {
		return err
	}
	if in.IsSet("store") || in.IsSet("hermes-home") {
		return errors.New("the hooks use eta's usual store, so leave out --store and --hermes-home; to move it, set ETA_HOME where Claude Code runs")
	}
	binary, err := ownPath()
	if err != nil {
		return err
	}
	file, err := agents.ClaudeSettingsPath()
	if err != nil {
		return err
	}
	done, err := agents.InstallClaude(file, binary)
	if err != nil {
		return err
	}
	return in.show(done, func() {
		if done.Changed {
			in.out.Linef(term.Plain, "Added eta's hooks and status line to %s. They run %s. Restart Claude Code to load them.", file, binary)
		} else {
			in.out.Linef(term.Plain, "eta is already installed in %s.", file)
		}
		if done.Wrapped != "" {
			in.out.Line(term.Plain, "Your own status line shows above eta's: "+done.Wrapped)
		}
		in.out.Notes(done.Notes)
	})
}

func uninstallClaude(in invocation) error {
	if err := in.wantArguments(0, 0); err != nil {
		return err
	}
	file, err := agents.ClaudeSettingsPath()
	if err != nil {
		return err
	}
	done, err := agents.UninstallClaude(file)
	if err != nil {
		return err
	}
	return in.show(done, func() {
		if done.Removed {
			in.out.Linef(term.Plain, "Removed eta from %s. Your runs are kept.", file)
		} else {
			in.out.Linef(term.Plain, "eta is not installed in %s.", file)
		}
		if done.Restored != "" {
			in.out.Line(term.Plain, "Put your own status line back: "+done.Restored)
		}
	})
}
