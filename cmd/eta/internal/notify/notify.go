// Package notify runs the user's command when work ends, and when it first looks late or stuck.
package notify

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"

	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/cmd/eta/internal/termux"
)

// timeLimit keeps a command that hangs, such as curl with no network, from holding up eta's exit for good.
const timeLimit = 30 * time.Second

// Notifier runs one command. With an empty command it does nothing.
type Notifier struct {
	command string
	errOut  *term.Screen

	warning      sync.Once
	warned       sync.WaitGroup
	warningFault error
}

// New takes a line for the shell. Its faults are reported on errOut, as warnings.
func New(command string, errOut *term.Screen) *Notifier {
	return &Notifier{command: command, errOut: errOut}
}

// Late runs the command in the background, the first time that it is called.
func (n *Notifier) Late(facts Facts) {
	n.warning.Do(func() {
		n.warned.Go(func() { n.warn(facts) })
	})
}

// warn turns a panic into a fault, because it would end eta while the user's work runs under it.
func (n *Notifier) warn(facts Facts) {
	defer func() {
		if cause := recover(); cause != nil {
			n.warningFault = fmt.Errorf("a bug in eta: %v", cause)
		}
	}()
	n.warningFault = n.run(facts)
}

// Ended runs the command, after any that Late started, and waits for it.
func (n *Notifier) Ended(facts Facts) {
	n.Wait()
	n.report(n.run(facts))
}

// Wait lets a command that Late started finish.
func (n *Notifier) Wait() {
	n.warned.Wait()
	n.report(n.warningFault)
	n.warningFault = nil
}

func (n *Notifier) report(fault error) {
	if fault != nil {
		n.errOut.Line(term.Yellow, "eta: warning: the --notify command failed: "+fault.Error())
		_ = n.errOut.Flush() // there is nowhere left to report it
	}
}

func (n *Notifier) run(facts Facts) error {
	if n.command == "" {
		return nil
	}
	limited, cancel := context.WithTimeout(context.Background(), timeLimit)
	defer cancel()
	command := shell(limited, n.command)
	command.Env = append(os.Environ(), facts.environment()...)
	// Standard output belongs to the work, or to the answer.
	command.Stdout, command.Stderr = os.Stderr, os.Stderr
	err := command.Run()
	if errors.Is(limited.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("it was stopped after %v", timeLimit)
	}
	return err
}

func shell(ctx context.Context, line string) *exec.Cmd {
	if runtime.GOOS == "windows" {
		// cmd.exe would splice a variable's value into the line before it parses that.
		return exec.CommandContext(ctx, "powershell", "-NoProfile", "-Command", line)
	}
	command := exec.CommandContext(ctx, "sh", "-c", line)
	termux.Prepare(command)
	return command
}
