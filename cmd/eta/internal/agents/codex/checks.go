package codex

import (
	"fmt"
	"os/exec"
	"strings"

	"github.com/eta/eta/cmd/eta/internal/agents/hooksfile"
	"github.com/eta/eta/native"
)

const installAdvice = "run `eta install codex`"

func checks() []native.Check { return hooksfile.Checks(hooksPath, checkFile) }

func checkFile(path string) []native.Check {
	hooks := checkHooks(path)
	if hooks.Status != "ok" {
		return []native.Check{hooks}
	}
	return []native.Check{hooks, checkTrust(path)}
}

func checkHooks(path string) native.Check {
	finding := func(status, fix, format string, args ...any) native.Check {
		return native.Check{Name: "codex", Status: status, Detail: fmt.Sprintf(format, args...), Fix: fix}
	}
	var commands map[string]string
	err := hooksfile.Read(path, func(file *hooksfile.File) { commands = file.HookCommands(name) })
	if err != nil {
		return finding("problem", "", "%v", err)
	}
	if len(commands) == 0 {
		return finding("note", installAdvice, "eta's hooks are not in %s", path)
	}
	var missing []string
	var program string
	for _, event := range hookEvents {
		command, found := commands[event]
		if !found {
			missing = append(missing, event)
			continue
		}
		program = hooksfile.Program(command)
		if _, err := exec.LookPath(program); err != nil {
			return finding("problem", installAdvice, "the hooks in %s run %s, which is gone or is no program", path, program)
		}
	}
	if len(missing) > 0 {
		return finding("problem", installAdvice, "%s lacks eta's hook for %s", path, strings.Join(missing, ", "))
	}
	return finding("ok", "", "the hooks in %s run %s", path, program)
}
