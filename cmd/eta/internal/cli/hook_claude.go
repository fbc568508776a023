package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/agents"
	"github.com/eta/eta/cmd/eta/internal/project"
	"github.com/eta/eta/native"
)

// claudeStoreWait is long because parallel tools fire many hooks at once, and a lost event spoils a whole turn.
const claudeStoreWait = agents.ClaudeHookTimeout - 2*time.Second

func claudeHookCommand() *cli.Command {
	return &cli.Command{Name: "claude-code", Usage: "Track the turn or subagent in a Claude Code hook event", Action: hookWaiting(claudeStoreWait, trackClaudeEvent)}
}

func trackClaudeEvent(host *native.Host) error {
	now, err := host.Now()
	if err != nil {
		return err
	}
	event, err := agents.ReadClaudeHook(os.Stdin)
	if err != nil {
		return err
	}
	return event.Track(host.Live, now, func() (root, name string) {
		root = project.Root(cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), event.Cwd, "."))
		return root, filepath.Base(root)
	})
}
