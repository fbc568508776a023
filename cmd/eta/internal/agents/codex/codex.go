// Package codex is Codex as an agent host: its hooks, and the rollout files that say what they leave out.
package codex

import (
	"path/filepath"
	"time"

	"github.com/eta/eta/cmd/eta/internal/agents"
)

const (
	name = "codex"
	// hookTimeout is how long Codex is told to wait for the hook. It allows no more for Interrupt and SessionEnd.
	hookTimeout = 3 * time.Second
)

// Host describes Codex.
func Host() agents.Host {
	return agents.Host{
		Name: name,
		Hook: agents.Hook{
			Usage:     "Track the turn or subagent in a Codex hook event",
			StoreWait: hookTimeout - time.Second,
			Track:     track,
		},
		CatchUp: catchUp,
		Install: agents.Command{
			Usage: "Add eta's hooks to Codex",
			Description: `It edits hooks.json in CODEX_HOME, or in ~/.codex, and keeps what is there. Codex runs the hooks
once you have trusted them, which it asks when it next starts. Run this again after moving eta.`,
			Run: install,
		},
		Transcripts: transcripts(),
		Uninstall:   agents.Command{Usage: "Remove eta's hooks from Codex", Run: uninstall},
		Checks:      checks,
	}
}

// homeFolder holds the user's settings, hooks and rollouts.
func homeFolder() (string, error) { return agents.Folder("CODEX_HOME", ".codex") }

func hooksPath() (string, error) {
	folder, err := homeFolder()
	return filepath.Join(folder, "hooks.json"), err
}
