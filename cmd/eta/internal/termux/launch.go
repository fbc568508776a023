package termux

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// launch is how the kernel saw this process start. Where Android forbids running an app's own files,
// Termux runs the system linker, with the program's path as the first argument.
type launch struct {
	executable string
	argv       []string
}

func thisLaunch() launch {
	executable, _ := os.Executable()
	line, _ := os.ReadFile("/proc/self/cmdline")
	return launch{executable, strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00")}
}

func (l launch) byLinker() bool {
	name := filepath.Base(l.executable)
	return len(l.argv) > 1 && (name == "linker64" || name == "linker")
}

func (l launch) program() string {
	if l.byLinker() {
		return l.argv[1]
	}
	return l.executable
}

// arguments gives what the user typed, from what Go reports.
func (l launch) arguments(reported []string) []string {
	if len(reported) == len(l.argv)-1 { // Termux's own Go may drop the first, whether or not it is the path
		reported = l.argv
	}
	if len(reported) > 1 && reported[1] == l.program() {
		return slices.Concat(reported[:1], reported[2:])
	}
	return reported
}

// Executable is [os.Executable], but never the system linker.
func Executable() (string, error) {
	if onAndroid {
		if l := thisLaunch(); l.byLinker() {
			return l.program(), nil
		}
	}
	return os.Executable()
}

// Prepare makes a command start as it would from Termux's shell, whose exec knows about the linker and
// about lines such as #!/usr/bin/env. The shell replaces itself, so the process is still the command.
func Prepare(command *exec.Cmd) {
	if onAndroid {
		thisLaunch().prepare(command)
	}
}

func (l launch) prepare(command *exec.Cmd) {
	shell := filepath.Join(prefix(), "bin/sh")
	if _, err := os.Stat(shell); err != nil {
		return // Android, but not Termux
	}
	start := []string{shell}
	if l.byLinker() {
		start = []string{l.executable, shell}
	}
	command.Args = slices.Concat(start, []string{"-c", `exec "$0" "$@"`, command.Path}, command.Args[1:])
	command.Path = start[0]
}
