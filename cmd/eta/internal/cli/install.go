package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/agents"
	"github.com/eta/eta/cmd/eta/internal/term"
)

func installCommand() *cli.Command {
	command := &cli.Command{Name: "install", Usage: "Add eta to an agent", ArgsUsage: "<agent>", Action: wantAgent}
	for _, agent := range agentHosts() {
		command.Subcommands = append(command.Subcommands, agentCommand(agent, agent.Install, install))
	}
	return command
}

func uninstallCommand() *cli.Command {
	command := &cli.Command{Name: "uninstall", Usage: "Take eta out of an agent, keeping the runs", ArgsUsage: "<agent>", Action: wantAgent}
	for _, agent := range agentHosts() {
		command.Subcommands = append(command.Subcommands, agentCommand(agent, agent.Uninstall, uninstall))
	}
	return command
}

func agentCommand(agent agents.Host, help agents.Command, run func(invocation, agents.Host) (agents.Report, error)) *cli.Command {
	return &cli.Command{
		Name: agent.Name, Usage: help.Usage, Description: help.Description,
		Action: action(func(in invocation) error {
			if err := in.wantArguments(0, 0); err != nil {
				return err
			}
			report, err := run(in, agent)
			if err != nil {
				return err
			}
			return in.show(report.JSON, func() {
				for _, line := range report.Lines {
					in.out.Line(term.Plain, line)
				}
				in.out.Notes(report.Notes)
			})
		}),
	}
}

func install(in invocation, agent agents.Host) (agents.Report, error) {
	binary, err := agents.EtaPath()
	if err != nil {
		return agents.Report{}, err
	}
	otherStore := in.IsSet("store") || in.IsSet("hermes-home")
	report, err := agent.Install.Run(agents.Setup{Eta: in.host, Binary: binary, OtherStore: otherStore})
	if err != nil || agent.Transcripts == nil {
		return report, err
	}
	past, summary := in.learnPast(*agent.Transcripts)
	report.Lines = append(report.Lines, summary)
	report.JSON, err = withMember(report.JSON, "past", past)
	return report, err
}

func uninstall(in invocation, agent agents.Host) (agents.Report, error) {
	return agent.Uninstall.Run(agents.Setup{Eta: in.host})
}

// wantAgent runs when no subcommand was named.
func wantAgent(c *cli.Context) error {
	names := strings.Join(commandNames(c.Command.Subcommands), " | ")
	if c.NArg() > 0 {
		return fmt.Errorf("eta knows no agent %q; usage: %s %s", c.Args().First(), c.Command.HelpName, names)
	}
	return fmt.Errorf("name the agent; usage: %s %s", c.Command.HelpName, names)
}
