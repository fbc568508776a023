package claude

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/eta/eta/cmd/eta/internal/termux"
)

// version is Claude Code's. The zero value is an unknown one.
type version [3]int

// A setting that a version does not welcome brings a warning at every start. These two were run, and the
// versions between them get neither setting.
var (
	firstWithInterrupt   = version{2, 1, 358}
	lastWithSubagentRows = version{2, 1, 234}
)

const (
	interruptEvent = "Interrupt"
	versionWait    = 10 * time.Second
)

// commonEvents are those that eta asks of every version.
var commonEvents = []string{
	"SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse", "PostToolUseFailure", "PostToolBatch",
	"Notification", "SubagentStart", "SubagentStop", "TaskCreated", "TaskCompleted", "Stop", "StopFailure", "SessionEnd",
}

func (v version) String() string { return fmt.Sprintf("%d.%d.%d", v[0], v[1], v[2]) }

func (v version) known() bool { return v != version{} }

func (v version) hasInterrupt() bool { return slices.Compare(v[:], firstWithInterrupt[:]) >= 0 }

func (v version) hasSubagentRows() bool {
	return v.known() && slices.Compare(v[:], lastWithSubagentRows[:]) <= 0
}

func (v version) events() []string {
	if v.hasInterrupt() {
		return append(slices.Clone(commonEvents), interruptEvent)
	}
	return commonEvents
}

// installedVersion asks the claude on the PATH, or else the one where its installers put it.
func installedVersion() version {
	programs := []string{"claude"}
	if home, err := os.UserHomeDir(); err == nil {
		programs = append(programs, filepath.Join(home, ".local", "bin", "claude"), filepath.Join(home, ".claude", "local", "claude"))
	}
	for _, program := range programs {
		if found := versionOf(program); found.known() {
			return found
		}
	}
	return version{}
}

func versionOf(program string) (v version) {
	ctx, cancel := context.WithTimeout(context.Background(), versionWait)
	defer cancel()
	command := exec.CommandContext(ctx, program, "--version")
	command.WaitDelay = time.Second
	termux.Prepare(command)
	output, _ := command.Output() // a failure prints no version
	if _, err := fmt.Sscanf(string(output), "%d.%d.%d", &v[0], &v[1], &v[2]); err != nil {
		return version{}
	}
	return v
}
