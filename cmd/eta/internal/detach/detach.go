// Package detach starts eta again in the background.
package detach

import (
	"encoding/json"
	"errors"
	"os/exec"

	"github.com/eta/eta/cmd/eta/internal/termux"
)

// Start runs eta with these arguments in a process that outlives this one and shares none of its streams.
// The process reads input, as JSON, from its standard input: unlike arguments, other users cannot list that.
func Start(input any, args ...string) error {
	self, err := termux.Executable()
	if err != nil {
		return err
	}
	child := exec.Command(self, args...)
	termux.Prepare(child)
	child.SysProcAttr = detached()
	pipe, err := child.StdinPipe()
	if err != nil {
		return err
	}
	if err := child.Start(); err != nil {
		return err
	}
	err = errors.Join(json.NewEncoder(pipe).Encode(input), pipe.Close())
	go func() { _ = child.Wait() }() // a long-lived command would otherwise gather zombies
	return err
}
