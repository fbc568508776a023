package cli

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/agents"
	"github.com/eta/eta/native"
)

func hermesHookCommand() *cli.Command {
	return &cli.Command{Name: "hermes", Usage: "Record the run in a Hermes subagent_stop event", Action: hook(recordHermesEvent)}
}

func recordHermesEvent(host *native.Host) error {
	now, err := host.Now()
	if err != nil {
		return err
	}
	if run, ok := agents.HermesRun(os.Stdin, now); ok {
		return host.AppendRun(run)
	}
	return nil
}
