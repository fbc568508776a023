package machine

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/eta/eta/internal/owner"
)

// Settings is the content of a settings file. Values stay raw so that a rewrite keeps those that
// another version of eta wrote.
type Settings map[string]json.RawMessage

// Text gives a value as a user would type it, or "" when it is not set.
func (s Settings) Text(key string) string {
	var text string
	if json.Unmarshal(s[key], &text) != nil {
		return string(s[key])
	}
	return text
}

// ReadSettings reads a JSON object. A missing or empty file holds no settings.
func ReadSettings(path string) (Settings, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read the settings: %w; fix that path or set ETA_HOME to another folder", err)
	}
	var settings Settings
	if data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff"))); len(data) > 0 {
		if err := json.Unmarshal(data, &settings); err != nil {
			return nil, fmt.Errorf("the settings file %s is not a JSON object (%w); correct it, or delete it to get the defaults", path, err)
		}
	}
	if settings == nil {
		settings = Settings{}
	}
	return settings, nil
}

// ChangeSetting saves one value, or removes it when nil. Processes take turns, so none undoes
// another's change, and a reader sees the old content or the new.
func ChangeSetting(path, key string, value json.RawMessage) error {
	unwritable := func(err error) error {
		return fmt.Errorf("cannot save the settings in %s: %w; give its folder room and make it writable, or set ETA_HOME to another", path, err)
	}
	unlock, err := Lock(path + ".lock")
	if err != nil {
		return unwritable(err)
	}
	defer unlock()
	settings, err := ReadSettings(path)
	if err != nil {
		return err
	}
	if settings[key] = value; value == nil {
		delete(settings, key)
	}
	data, err := json.MarshalIndent(settings, "", "  ")
	if err == nil {
		err = owner.ReplaceFile(path, append(data, '\n'))
	}
	if err != nil {
		return unwritable(err)
	}
	return nil
}
