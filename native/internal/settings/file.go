package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/eta/eta/internal/owner"
	"github.com/eta/eta/native/internal/machine"
)

// values is the content of a settings file. They stay raw so that a rewrite keeps those that
// another version of eta wrote.
type values map[string]json.RawMessage

// text gives a value as a user would type it, or "" when it is not set.
func (v values) text(key string) string {
	var text string
	if json.Unmarshal(v[key], &text) != nil {
		return string(v[key])
	}
	return text
}

// readFile reads a JSON object. A missing or empty file holds no settings.
func readFile(path string) (values, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read the settings: %w; fix that path or set ETA_HOME to another folder", err)
	}
	var settings values
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))
	if len(data) > 0 {
		if err := json.Unmarshal(data, &settings); err != nil {
			return nil, fmt.Errorf("the settings file %s is not a JSON object (%w); correct it, or delete it to get the defaults",
				path, err)
		}
	}
	if settings == nil {
		settings = values{}
	}
	return settings, nil
}

// changeValue saves one value, or removes it when nil. Processes take turns, so none undoes
// another's change, and a reader sees the old content or the new.
func changeValue(path, key string, value json.RawMessage) error {
	unwritable := func(err error) error {
		const fix = "give its folder room and make it writable, or set ETA_HOME to another"
		return fmt.Errorf("cannot save the settings in %s: %w; %s", path, err, fix)
	}
	unlock, err := machine.Lock(path + ".lock")
	if err != nil {
		return unwritable(err)
	}
	defer unlock()
	settings, err := readFile(path)
	if err != nil {
		return err
	}
	settings[key] = value
	if value == nil {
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
