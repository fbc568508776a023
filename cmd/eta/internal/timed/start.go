package timed

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/cmd/eta/internal/termux"
)

func newCommand(words []string) *exec.Cmd {
	command := exec.Command(words[0], words[1:]...)
	command.Stdin = os.Stdin
	command.Stdout = os.Stdout
	command.Stderr = os.Stderr
	if errors.Is(command.Err, exec.ErrDot) { // the user's PATH asks for it, and a shell would run it
		command.Err = nil
	}
	return command
}

// start gives a script with no #! line to the shell, as execvp(3) does.
func start(command *exec.Cmd) (*os.Process, error) {
	termux.Prepare(command)
	err := command.Start()
	if errors.Is(err, syscall.ENOEXEC) {
		command = newCommand(slices.Concat([]string{"/bin/sh", "--", command.Path}, command.Args[1:]))
		err = command.Start()
	}
	return command.Process, err
}

func reportUnstarted(errOut *term.Screen, program string, err error) int {
	defer func() { _ = errOut.Flush() }() // there is nowhere left to report it
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		errOut.Linef(term.Red, "eta: command not found: %s%s", program, notFoundHint(program))
		return notFound
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	errOut.Linef(term.Red, "eta: cannot run %s: %v", program, err)
	return cannotExecute
}

func notFoundHint(program string) string {
	if info, err := os.Stat(program); err == nil && !info.IsDir() && filepath.Base(program) == program {
		return "; for the file in this folder, write ./" + program
	}
	if strings.Contains(program, " ") {
		return "; leave out the quotes, or put sh -c before a line for the shell"
	}
	return ""
}
