package cli

import (
	"cmp"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/agents"
	"github.com/eta/eta/native"
)

func hookCommand() *cli.Command {
	command := &cli.Command{Name: "hook", Usage: "Record an agent's event from standard input, silently"}
	for _, agent := range agentHosts() {
		hook := &cli.Command{Name: agent.Name, Usage: agent.Hook.Usage, Action: runHook(agent.Hook)}
		command.Subcommands = append(command.Subcommands, hook)
	}
	return command
}

// runHook must not disturb the agent, whatever goes wrong.
func runHook(hook agents.Hook) cli.ActionFunc {
	return func(c *cli.Context) error {
		defer func() { _ = recover() }()
		host, err := openHost(c, func(options *native.Options) {
			options.StoreWait = hook.StoreWait
			options.HermesHome = cmp.Or(options.HermesHome, strings.TrimSpace(os.Getenv(hook.HomeVariable)))
		})
		if err == nil {
			_ = hook.Track(host, os.Stdin)
		}
		return nil
	}
}
