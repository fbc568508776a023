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
	return func(c *cli.Context) error {
		defer func() { _ = recover() }()
		if host, err := openHost(c, func(options *native.Options) { options.StoreWait = storeWait }); err == nil {
			_ = record(host)
		}
		return nil
	}
}
