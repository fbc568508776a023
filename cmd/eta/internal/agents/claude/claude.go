// Package claude is Claude Code as an agent host: its hooks, its status line and its settings.
package claude

import (
	"path/filepath"
	"time"

	"github.com/eta/eta/cmd/eta/internal/agents"
)

const (
	name = "claude-code"
	// hookTimeout is how long Claude Code is told to wait for the hook.
	hookTimeout = 10 * time.Second
)

// Host describes Claude Code.
func Host() agents.Host {
	return agents.Host{
		Name: name,
		Hook: agents.Hook{
			Usage: "Track the turn or subagent in a Claude Code hook event",
			// Parallel tools fire many hooks at once, and a lost event spoils a whole turn.
			StoreWait: hookTimeout - 2*time.Second,
			Track:     track,
		},
		Install: agents.Command{
			Usage: "Add eta's hooks and status line to Claude Code's settings",
			Description: `It edits settings.json in CLAUDE_CONFIG_DIR, or in ~/.claude, and keeps what is there. A status line
of your own still shows. Run it again after moving eta or updating Claude Code.`,
			Run: install,
		},
		Transcripts: transcripts(),
		Uninstall:   agents.Command{Usage: "Remove eta's hooks and give back the status line it wrapped", Run: uninstall},
		Checks:      checks,
	}
}

// configFolder holds the user's settings, sessions and transcripts.
func configFolder() (string, error) { return agents.Folder("CLAUDE_CONFIG_DIR", ".claude") }

func settingsPath() (string, error) {
	folder, err := configFolder()
	return filepath.Join(folder, "settings.json"), err
}
