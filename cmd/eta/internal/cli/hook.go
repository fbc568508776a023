package cli

import (
	"time"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/native"
)

// hookStoreWait is short because the agent waits for its hook: losing one run is the smaller harm.
const hookStoreWait = 250 * time.Millisecond

func hookCommand() *cli.Command {
	return &cli.Command{
		Name: "hook", Usage: "Record an agent's event from standard input, silently",
		Subcommands: []*cli.Command{claudeHookCommand(), hermesHookCommand()},
	}
}

// hookWaiting opens the host for an agent's hook, which must not disturb the agent whatever goes wrong.
func hookWaiting(storeWait time.Duration, record func(*native.Host) error) cli.ActionFunc {
	run := func(c *cli.Context) error {
		options, err := hostOptions(c)
		if err != nil {
			return err
		}
		options.StoreWait = storeWait
		host, err := native.Open(options)
		if err != nil {
			return err
		}
		return record(host)
	}
	return func(c *cli.Context) error {
		defer func() { _ = recover() }()
		_ = run(c)
		return nil
	}
}
