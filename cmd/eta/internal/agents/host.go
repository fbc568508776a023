package agents

import (
	"fmt"
	"io"
	"time"

	"github.com/eta/eta/cmd/eta/internal/agents/transcript"
	"github.com/eta/eta/core"
	"github.com/eta/eta/native"
)

// Host is an agent that eta can be installed in. Each has a package of its own, which gives one of these.
type Host struct {
	// Name follows hook, install and uninstall on the command line.
	Name string

	Hook      Hook
	Install   Command
	Uninstall Command
	// CatchUp, if set, reads from the agent's own files what no hook has reported of a running session.
	// It gives nothing for another agent's session.
	CatchUp func(core.LiveState) []core.LiveEvent
	// Transcripts describes the files that hold the agent's past runs. It is nil when install has none to read.
	Transcripts *transcript.Format
	// Checks gives doctor's findings, and none when the agent is not on this machine. It changes nothing.
	Checks func() []native.Check
}

// Hook takes an agent's events. Nothing that it returns reaches the agent.
type Hook struct {
	Usage string
	// StoreWait is how long it may wait for a session or the store, while the agent waits for it.
	StoreWait time.Duration
	// HomeVariable, if set, holds the Hermes home that the event comes from, whichever profile is active.
	HomeVariable string
	Track        func(eta *native.Host, input io.Reader) error
}

// Command is install or uninstall.
type Command struct {
	Usage       string
	Description string
	Run         func(Setup) (Report, error)
}

// Setup is what install and uninstall are given.
type Setup struct {
	Eta *native.Host
	// Binary is the path that the agent is to run eta by. Uninstall has none.
	Binary string
	// OtherStore is true when a flag chose the store, which a hook would not know of.
	OtherStore bool
}

// Report is what install or uninstall did.
type Report struct {
	// JSON is printed for --json, and the rest for a person.
	JSON  any
	Lines []string
	Notes []string
}

// Linef adds a line.
func (r *Report) Linef(format string, args ...any) {
	r.Lines = append(r.Lines, fmt.Sprintf(format, args...))
}
