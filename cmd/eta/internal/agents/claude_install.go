package agents

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/tailscale/hujson"
)

// ClaudeHookTimeout is how long Claude Code is told to wait for the hook.
const ClaudeHookTimeout = 10 * time.Second

// eta's commands end in a shell comment, by which it knows them whatever its file was called. The longer
// one also tells uninstall that the user's own status line had no refresh interval.
const (
	signature        = " # added by eta"
	refreshSignature = signature + ", with refreshInterval"
)

// Seconds between refreshes. Each cancels the last, so somebody else's command is given longer.
const ownRefresh, wrappedRefresh = 1, 5

// ClaudeInstall is what InstallClaude did.
type ClaudeInstall struct {
	Settings string `json:"settings"`
	Binary   string `json:"binary"`
	Changed  bool   `json:"changed"`
	// Wrapped is the user's own status line command, which eta's now runs.
	Wrapped string   `json:"wrapped,omitempty"`
	Notes   []string `json:"notes,omitempty"`
}

// ClaudeUninstall is what UninstallClaude did.
type ClaudeUninstall struct {
	Settings string `json:"settings"`
	Removed  bool   `json:"removed"`
	Restored string `json:"restored,omitempty"`
}

type commandSetting struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout,omitempty"`
}

// InstallClaude adds eta's hooks and status lines to a settings file, or points those it has at binary.
func InstallClaude(file, binary string) (done ClaudeInstall, err error) {
	done = ClaudeInstall{Settings: file, Binary: binary}
	eta := shellquote.Join(filepath.ToSlash(binary))
	done.Changed, err = editSettings(file, func(s settings) error {
		if err := s.addHooks(eta + " hook claude-code" + signature); err != nil {
			return err
		}
		if done.Wrapped, err = s.addStatusLine(eta); err != nil {
			return err
		}
		command := eta + " statusline --subagents" + signature
		if rows := s.ensure(s.root, 1, "subagentStatusLine", commandSetting{Type: "command", Command: command}); runsEta(rows, "statusline") {
			setCommand(rows, command)
		} else {
			done.Notes = append(done.Notes, "subagentStatusLine is yours and was left alone; subagents still show in the main status line.")
		}
		if as[hujson.Literal](member(s.root, "disableAllHooks")).Bool() {
			done.Notes = append(done.Notes, "disableAllHooks is true in that file, so nothing will show until you turn it off.")
		}
		return nil
	})
	return done, err
}

func (s settings) addHooks(command string) error {
	hooks := asObject(s.ensure(s.root, 1, "hooks", struct{}{}))
	if hooks == nil {
		return errors.New("hooks is not an object")
	}
	for _, event := range claudeHookEvents {
		groups := as[*hujson.Array](s.ensure(hooks, 2, event, []any{}))
		if groups == nil {
			return fmt.Errorf("hooks.%s is not a list", event)
		}
		found := false
		for _, group := range groups.Elements {
			for _, handler := range handlers(group).Elements {
				if isEtaHook(handler) {
					setCommand(&handler, command)
					found = true
				}
			}
		}
		if !found {
			s.push(groups, 3, map[string][]commandSetting{"hooks": {{"command", command, int(ClaudeHookTimeout.Seconds())}}})
		}
	}
	return nil
}

func (s settings) addStatusLine(eta string) (wrapped string, err error) {
	line := s.ensure(s.root, 1, "statusLine", commandSetting{Type: "command", Command: eta + " statusline" + signature})
	if commandOf(line) == "" {
		return "", errors.New("statusLine has no command")
	}
	wrapped = commandOf(line)
	if runsEta(line, "statusline") {
		wrapped = wrappedBy(line)
	}
	command, refresh, ending := eta+" statusline", ownRefresh, signature
	if wrapped != "" {
		command, refresh = command+" --wrap "+quoteWhole(wrapped), wrappedRefresh
		if member(asObject(line), "refreshInterval") == nil || strings.HasSuffix(commandOf(line), refreshSignature) {
			ending = refreshSignature
		}
	}
	setCommand(line, command+ending)
	s.ensure(asObject(line), 2, "refreshInterval", refresh)
	return wrapped, nil
}

// quoteWhole always quotes, since shellquote leaves a leading # bare.
func quoteWhole(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// UninstallClaude takes eta's entries out of a settings file, and gives back the status line that it wrapped.
func UninstallClaude(file string) (done ClaudeUninstall, err error) {
	done.Settings = file
	done.Removed, err = editSettings(file, func(s settings) error {
		s.removeHooks()
		if runsEta(member(s.root, "subagentStatusLine"), "statusline") {
			removeMember(s.root, "subagentStatusLine")
		}
		line := member(s.root, "statusLine")
		if !runsEta(line, "statusline") {
			return nil
		}
		if done.Restored = wrappedBy(line); done.Restored == "" {
			removeMember(s.root, "statusLine")
			return nil
		}
		if strings.HasSuffix(commandOf(line), refreshSignature) {
			removeMember(asObject(line), "refreshInterval")
		}
		setCommand(line, done.Restored)
		return nil
	})
	return done, err
}

// removeHooks also removes each group, event and section that this leaves empty.
func (s settings) removeHooks() {
	hooks := asObject(member(s.root, "hooks"))
	for _, event := range claudeHookEvents {
		groups := as[*hujson.Array](member(hooks, event))
		emptied := groups != nil && empties(groups, func(group hujson.Value) bool { return empties(handlers(group), isEtaHook) })
		if !emptied {
			continue
		}
		if removeMember(hooks, event); len(hooks.Members) == 0 {
			removeMember(s.root, "hooks")
		}
	}
}

// empties removes the unwanted elements, and reports whether that took the last one.
func empties(array *hujson.Array, unwanted func(hujson.Value) bool) bool {
	had := len(array.Elements)
	array.Elements = slices.DeleteFunc(array.Elements, unwanted)
	return had > 0 && len(array.Elements) == 0
}

func handlers(group hujson.Value) *hujson.Array {
	if list := as[*hujson.Array](member(asObject(&group), "hooks")); list != nil {
		return list
	}
	return &hujson.Array{}
}

func isEtaHook(handler hujson.Value) bool { return runsEta(&handler, "hook", "claude-code") }

func commandOf(setting *hujson.Value) string { return asText(member(asObject(setting), "command")) }

func setCommand(setting *hujson.Value, command string) {
	member(asObject(setting), "command").Value = hujson.String(command)
}

// runsEta knows a command that eta wrote, and the same one as a person would type it. Other programs
// have a statusline command too.
func runsEta(setting *hujson.Value, arguments ...string) bool {
	command := commandOf(setting)
	words, _ := shellquote.Split(command) // an error gives no words
	if len(words) <= len(arguments) || !slices.Equal(words[1:1+len(arguments)], arguments) {
		return false
	}
	signed := strings.HasSuffix(command, signature) || strings.HasSuffix(command, refreshSignature)
	return signed || strings.TrimSuffix(path.Base(words[0]), ".exe") == "eta"
}

func wrappedBy(line *hujson.Value) string {
	words, _ := shellquote.Split(commandOf(line)) // runsEta has split it
	for i, word := range words {
		if command, joined := strings.CutPrefix(word, "--wrap="); joined {
			return command
		}
		if word == "--wrap" && i+1 < len(words) {
			return words[i+1]
		}
	}
	return ""
}
