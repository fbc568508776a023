package claude

import (
	"errors"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/eta/eta/cmd/eta/internal/agents"
	"github.com/eta/eta/cmd/eta/internal/agents/hooksfile"
)

// refreshSignature also tells uninstall that the user's own status line had no refresh interval.
const refreshSignature = hooksfile.Signature + ", with refreshInterval"

// Seconds between refreshes. Each cancels the last, so somebody else's command is given longer.
const ownRefresh, wrappedRefresh = 1, 5

type installed struct {
	Settings string `json:"settings"`
	Binary   string `json:"binary"`
	Changed  bool   `json:"changed"`
	// Version is that of the Claude Code which the settings were chosen for.
	Version string `json:"version,omitempty"`
	// Wrapped is the user's own status line command, which eta's now runs.
	Wrapped string   `json:"wrapped,omitempty"`
	Notes   []string `json:"notes,omitempty"`
}

type uninstalled struct {
	Settings string `json:"settings"`
	Removed  bool   `json:"removed"`
	Restored string `json:"restored,omitempty"`
}

func install(setup agents.Setup) (agents.Report, error) {
	if setup.OtherStore {
		return agents.Report{}, errors.New("the hooks use eta's usual store, so leave out --store and --hermes-home; " +
			"to move it, set ETA_HOME where Claude Code runs")
	}
	path, err := settingsPath()
	if err != nil {
		return agents.Report{}, err
	}
	done, err := addTo(path, setup.Eta.Folder(), setup.Binary, installedVersion())
	if err != nil {
		return agents.Report{}, err
	}
	report := agents.Report{JSON: done, Notes: done.Notes}
	if done.Changed {
		report.Linef("Added eta's hooks and status line to %s. They run %s. Restart Claude Code to load them.", path, done.Binary)
	} else {
		report.Linef("eta is already installed in %s.", path)
	}
	if done.Wrapped != "" {
		report.Linef("Your own status line shows above eta's: %s", done.Wrapped)
	}
	return report, nil
}

// addTo adds eta's hooks and status lines to a settings file, or brings those it has up to date.
func addTo(path, etaFolder, binary string, claude version) (done installed, err error) {
	done = installed{Settings: path, Binary: binary}
	if claude.known() {
		done.Version = claude.String()
	}
	installation := hooksfile.Installation{Path: path, EtaFolder: etaFolder, Remove: removeEta}
	done.Changed, err = installation.Install(func(settings *hooksfile.File) error {
		hooks := hooksfile.Hooks{Agent: name, Events: claude.events(), Timeout: hookTimeout}
		if err := settings.AddHooks(hooks, binary); err != nil {
			return err
		}
		done.Wrapped, err = addStatusLine(settings, binary)
		if err != nil {
			return err
		}
		setSubagentRows(settings, binary, claude)
		if settings.Has("subagentStatusLine") && !hasSubagentRows(settings) {
			done.Notes = append(done.Notes, "subagentStatusLine is yours and was left alone; subagents still show in the main status line.")
		}
		if !claude.known() {
			done.Notes = append(done.Notes, "`claude --version` gave no version, so eta added only what suits every one. "+
				"Put claude on the PATH and run this again for the rest.")
		}
		if settings.IsTrue("disableAllHooks") {
			done.Notes = append(done.Notes, "disableAllHooks is true in that file, so nothing will show until you turn it off.")
		}
		return nil
	})
	return done, err
}

func addStatusLine(settings *hooksfile.File, binary string) (wrapped string, err error) {
	command := hooksfile.Quote(binary) + " statusline"
	settings.Add(hooksfile.Handler{Type: "command", Command: command + hooksfile.Signature}, "statusLine")
	before := settings.Text("statusLine", "command")
	if before == "" {
		return "", errors.New("statusLine has no command")
	}
	wrapped = before
	if hooksfile.RunsEta(before, "statusline") {
		wrapped = wrappedBy(before)
	}
	refresh := ownRefresh
	ending := hooksfile.Signature
	if wrapped != "" {
		command += " --wrap " + quoteWhole(wrapped)
		refresh = wrappedRefresh
		if !settings.Has("statusLine", "refreshInterval") || strings.HasSuffix(before, refreshSignature) {
			ending = refreshSignature
		}
	}
	settings.SetText(command+ending, "statusLine", "command")
	settings.Add(refresh, "statusLine", "refreshInterval")
	return wrapped, nil
}

// setSubagentRows leaves alone any rows of the user's own.
func setSubagentRows(settings *hooksfile.File, binary string, claude version) {
	command := hooksfile.Quote(binary) + " statusline --subagents" + hooksfile.Signature
	switch {
	case !hasSubagentRows(settings) && claude.hasSubagentRows():
		settings.Add(hooksfile.Handler{Type: "command", Command: command}, "subagentStatusLine")
	case !hasSubagentRows(settings):
	case claude.hasSubagentRows():
		settings.SetText(command, "subagentStatusLine", "command")
	default:
		settings.Remove("subagentStatusLine")
	}
}

func hasSubagentRows(settings *hooksfile.File) bool {
	return hooksfile.RunsEta(settings.Text("subagentStatusLine", "command"), "statusline")
}

// quoteWhole always quotes, since shellquote leaves a leading # bare.
func quoteWhole(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func uninstall(setup agents.Setup) (agents.Report, error) {
	path, err := settingsPath()
	if err != nil {
		return agents.Report{}, err
	}
	done, err := removeFrom(path, setup.Eta.Folder())
	if err != nil {
		return agents.Report{}, err
	}
	report := agents.Report{JSON: done}
	if done.Removed {
		report.Linef("Removed eta from %s. Your runs are kept.", path)
	} else {
		report.Linef("eta is not installed in %s.", path)
	}
	if done.Restored != "" {
		report.Linef("Put your own status line back: %s", done.Restored)
	}
	return report, nil
}

// removeFrom takes eta's entries out of a settings file, and gives back the status line that it wrapped.
func removeFrom(path, etaFolder string) (done uninstalled, err error) {
	done.Settings = path
	remove := func(settings *hooksfile.File) {
		if command := settings.Text("statusLine", "command"); hooksfile.RunsEta(command, "statusline") {
			done.Restored = wrappedBy(command)
		}
		removeEta(settings)
	}
	done.Removed, err = hooksfile.Installation{Path: path, EtaFolder: etaFolder, Remove: remove}.Uninstall()
	return done, err
}

func removeEta(settings *hooksfile.File) {
	settings.RemoveHooks(name)
	if hasSubagentRows(settings) {
		settings.Remove("subagentStatusLine")
	}
	command := settings.Text("statusLine", "command")
	if !hooksfile.RunsEta(command, "statusline") {
		return
	}
	wrapped := wrappedBy(command)
	if wrapped == "" {
		settings.Remove("statusLine")
		return
	}
	if strings.HasSuffix(command, refreshSignature) {
		settings.Remove("statusLine", "refreshInterval")
	}
	settings.SetText(wrapped, "statusLine", "command")
}

func wrappedBy(command string) string {
	words, _ := shellquote.Split(command) // RunsEta has split it
	for i, word := range words {
		if wrapped, joined := strings.CutPrefix(word, "--wrap="); joined {
			return wrapped
		}
		if word == "--wrap" && i+1 < len(words) {
			return words[i+1]
		}
	}
	return ""
}
