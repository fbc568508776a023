package cli

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/agents"
	"github.com/eta/eta/native"
)

// hermesHookWaits share the hook's time: for the session, for the store, and for the store again
// when the live step failed.
const hermesHookWaits = 3

func hermesHookCommand() *cli.Command {
	return &cli.Command{
		Name: "hermes", Usage: "Track a Hermes subagent_start or subagent_stop event",
		Action: hookWaiting(hookStoreWait/hermesHookWaits, trackHermesEvent),
	}
}

func trackHermesEvent(host *native.Host) error {
	now, err := host.Now()
	if err != nil {
		return err
	}
	event, ok := agents.HermesEvent(os.Stdin, now)
	if ok && event.SessionID != "" {
		if _, err = host.Live(event); err == nil {
			return nil
		}
	}
	if event.Sample != nil {
		return host.AppendRun(*event.Sample)
	}
	return err
}
