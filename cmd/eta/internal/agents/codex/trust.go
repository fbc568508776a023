package codex

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/BurntSushi/toml"

	"github.com/eta/eta/cmd/eta/internal/agents/hooksfile"
	"github.com/eta/eta/native"
)

// config is the part of config.toml that says which hooks Codex runs. eta only reads it: trust is the user's to give.
type config struct {
	Features struct{ Hooks *bool }
	Hooks    struct {
		// State is keyed by "FILE:EVENT:GROUP:HANDLER", the last two being positions in the file.
		State map[string]struct {
			TrustedHash string `toml:"trusted_hash"`
			Enabled     *bool
		}
	}
}

func isOff(setting *bool) bool { return setting != nil && !*setting }

func checkTrust(hooksPath string) native.Check {
	finding := func(status, fix, format string, args ...any) native.Check {
		return native.Check{Name: "codex_trust", Status: status, Detail: fmt.Sprintf(format, args...), Fix: fix}
	}
	path := filepath.Join(filepath.Dir(hooksPath), "config.toml")
	var settings config
	if _, err := toml.DecodeFile(path, &settings); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return finding("note", "see /hooks in Codex", "cannot tell from %s whether the hooks are trusted: %v", path, err)
	}
	if isOff(settings.Features.Hooks) {
		return finding("problem", "remove that setting", "features.hooks is false in %s, so Codex runs no hook", path)
	}
	hooks, err := ownHooks(hooksPath)
	if err != nil {
		return finding("note", "see /hooks in Codex", "cannot tell whether the hooks in %s are trusted: %v", hooksPath, err)
	}
	resolved, _ := filepath.EvalSymlinks(filepath.Dir(hooksPath)) // Codex resolves CODEX_HOME
	for _, hook := range hooks {
		state, found := settings.Hooks.State[hooksPath+":"+hook.place]
		if !found {
			state = settings.Hooks.State[filepath.Join(resolved, filepath.Base(hooksPath))+":"+hook.place]
		}
		switch {
		case isOff(state.Enabled):
			return finding("problem", "turn it on under /hooks in Codex", "eta's %s hook is turned off in %s", hook.event, path)
		case state.TrustedHash == "":
			return finding("problem", trustAdvice, "eta's hooks are not all trusted, so Codex skips them")
		case state.TrustedHash != hook.hash:
			// Another version of Codex may compute the hash differently, so this is no sure fault.
			return finding("note", trustAdvice, "eta's hooks seem to have changed since you trusted them")
		}
	}
	return finding("ok", "", "Codex trusts eta's hooks")
}

// ownHook is one of eta's hooks as Codex's record of trust names it.
type ownHook struct{ event, place, hash string }

func ownHooks(path string) ([]ownHook, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file struct {
		Hooks map[string][]struct{ Hooks []hooksfile.Handler }
	}
	if err := json.Unmarshal(content, &file); err != nil {
		return nil, err
	}
	var own []ownHook
	for _, event := range hookEvents {
		for group, handlers := range file.Hooks[event] {
			for position, handler := range handlers.Hooks {
				if hooksfile.RunsEta(handler.Command, "hook", name) {
					place := fmt.Sprintf("%s:%d:%d", snakeCase(event), group, position)
					own = append(own, ownHook{event: event, place: place, hash: trustHash(event, handler)})
				}
			}
		}
	}
	return own, nil
}

// trustHash is Codex's digest of a hook: the SHA-256 of compact JSON with sorted keys.
func trustHash(event string, handler hooksfile.Handler) string {
	var canonical bytes.Buffer
	encoder := json.NewEncoder(&canonical)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(map[string]any{ // plain data cannot fail
		"event_name": snakeCase(event),
		"hooks":      []map[string]any{{"async": false, "command": handler.Command, "timeout": handler.Timeout, "type": handler.Type}},
	})
	return fmt.Sprintf("sha256:%x", sha256.Sum256(bytes.TrimSpace(canonical.Bytes())))
}

func snakeCase(event string) string {
	var snake strings.Builder
	for at, letter := range event {
		if at > 0 && unicode.IsUpper(letter) {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(letter))
	}
	return snake.String()
}
