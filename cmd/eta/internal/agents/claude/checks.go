package claude

import (
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"

	"github.com/eta/eta/cmd/eta/internal/agents/hooksfile"
	"github.com/eta/eta/native"
)

const reinstall = "run `eta install claude-code`"

// finding is a check without its name.
type finding struct{ status, detail, fix string }

func (f finding) named(name string) native.Check {
	return native.Check{Name: name, Status: f.status, Detail: f.detail, Fix: f.fix}
}

func checks() []native.Check { return hooksfile.Checks(settingsPath, checkFile) }

func checkFile(path string) (found []native.Check) {
	err := hooksfile.Read(path, func(settings *hooksfile.File) {
		hooks := settings.HookCommands(name)
		if len(hooks) == 0 && !hooksfile.RunsEta(settings.Text("statusLine", "command"), "statusline") {
			found = append(found, finding{"note", "eta is not installed in " + path, "for countdowns, " + reinstall}.named("claude_code"))
			return
		}
		found = append(found,
			checkHooks(settings, hooks, path).named("claude_code"),
			checkVersion(settings, hooks, installedVersion()).named("claude_code_version"),
			checkStatusLine(settings).named("claude_code_status_line"))
	})
	if err != nil {
		return []native.Check{finding{"problem", err.Error(), "correct " + path}.named("claude_code")}
	}
	return found
}

func checkHooks(settings *hooksfile.File, hooks map[string]string, path string) finding {
	if settings.IsTrue("disableAllHooks") {
		return finding{"problem", "disableAllHooks is true in " + path, "remove that setting"}
	}
	for _, event := range slices.Sorted(maps.Keys(hooks)) {
		if program := hooksfile.Program(hooks[event]); !isRunnable(program) {
			return finding{"problem", fmt.Sprintf("the hooks in %s run %s, which is missing or cannot be run", path, program), reinstall}
		}
	}
	missing := slices.DeleteFunc(slices.Clone(commonEvents), func(event string) bool { return hooks[event] != "" })
	if slices.Equal(missing, []string{"PostToolBatch"}) {
		return finding{"note", "the hooks in " + path + " are an earlier eta's, and miss some denials", reinstall}
	}
	if len(missing) > 0 {
		return finding{"problem", fmt.Sprintf("%s has no hook of eta's for %s", path, strings.Join(missing, ", ")), reinstall}
	}
	return finding{"ok", fmt.Sprintf("the hooks in %s run %s", path, hooksfile.Program(hooks["Stop"])), ""}
}

func checkVersion(settings *hooksfile.File, hooks map[string]string, installed version) finding {
	interrupts := hooks[interruptEvent] != ""
	release := "Claude Code " + installed.String()
	switch {
	case !installed.known():
		return finding{"note", "`claude --version` gave no version to check the settings against",
			"put claude on the PATH, then " + reinstall}
	case interrupts && !installed.hasInterrupt():
		return finding{"problem", release + " may not know the Interrupt hook, and then warns at every start", reinstall}
	case hasSubagentRows(settings) && !installed.hasSubagentRows():
		return finding{"problem", release + " may warn at every start that subagentStatusLine is deprecated", reinstall}
	case !interrupts && installed.hasInterrupt():
		return finding{"note", release + " has an Interrupt hook, which tells eta of Escape at once", reinstall}
	}
	return finding{"ok", "the settings suit " + release, ""}
}

func checkStatusLine(settings *hooksfile.File) finding {
	command := settings.Text("statusLine", "command")
	program := hooksfile.Program(command)
	switch {
	case !hooksfile.RunsEta(command, "statusline"):
		return finding{"note", "the status line does not run eta, so countdowns show only in `eta watch`", reinstall}
	case !isRunnable(program):
		return finding{"problem", "the status line runs " + program + ", which is missing or cannot be run", reinstall}
	case !settings.Has("statusLine", "refreshInterval"):
		return finding{"note", "the status line has no refreshInterval, so its countdown stands still", reinstall}
	}
	return finding{"ok", "the status line runs " + program, ""}
}

// isRunnable gives the benefit of the doubt to a path that the shell would expand.
func isRunnable(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil || strings.HasPrefix(program, "~") || strings.HasPrefix(program, "$")
}
