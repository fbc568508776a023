package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/agents"
	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/cmd/eta/internal/termux"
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
	binary, err := ownPath()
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

// builtByGoRun matches Go's temporary build folder, and its build cache, where `go run` also keeps programs.
const builtByGoRun = `/go-build\d+/b\d+/exe/|/[0-9a-f]{64}-d/`

// ownPath prefers the name that eta was run by: a package manager's link outlives the version it points to.
func ownPath() (string, error) {
	path, err := termux.Executable()
	if err != nil {
		return "", fmt.Errorf("eta cannot find its own file (%w); run it by its full path", err)
	}
	if regexp.MustCompile(builtByGoRun).MatchString(filepath.ToSlash(path)) {
		return "", errors.New("this eta was built by `go run`, and Go will delete it; run `go install ./cmd/eta`, then use that eta")
	}
	if typed, err := exec.LookPath(os.Args[0]); err == nil && sameFile(typed, path) {
		path = typed
	}
	return filepath.Abs(path)
}

func sameFile(one, other string) bool {
	oneInfo, _ := os.Stat(one)
	otherInfo, _ := os.Stat(other)
	return os.SameFile(oneInfo, otherInfo)
}
