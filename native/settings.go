package native

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/eta/eta/native/internal/machine"
)

const (
	storeKey       = "store"
	timezoneKey    = "timezone"
	keepRunsKey    = "keep_runs"
	readHistoryKey = "read_history"
	maxKeepRuns    = 100_000_000
)

// Setting is one of the user's settings.
type Setting struct {
	Key string `json:"key"`
	// Value is what the user set, or else Default.
	Value   string `json:"value"`
	Default string `json:"default"`
	Doc     string `json:"doc"`
}

// definition declares a setting. parse checks typed text and gives the value to save.
type definition struct {
	key, fallback, doc string
	parse              func(text string) (any, error)
}

func (h *Host) definitions() []definition {
	return []definition{
		{storeKey, h.defaultStore(), "the file that holds the runs", parseStore},
		{timezoneKey, "", "the zone answers are written in, such as Europe/Dublin; empty means this computer's", parseTimezone},
		{keepRunsKey, "2000", "how many runs each lane keeps, the latest first", func(text string) (any, error) { return parseKeepRuns(text) }},
		{readHistoryKey, "true", "whether past runs are read from Hermes's history, and at install from Claude Code's and Codex's", func(text string) (any, error) { return parseReadHistory(text) }},
		{runEstimatesKey, "false", "whether live runs ask a decision model, which is sent their task text", func(text string) (any, error) { return parseSwitch(runEstimatesKey, text) }},
		{modelURLKey, defaultModelURL, "the whole URL that the model's questions are posted to", parseModelURL},
		{modelKey, defaultModel, "the model's name", func(text string) (any, error) { return text, nil }},
		{modelFormatKey, "systemone", "what that URL speaks: systemone, or chat for chat completions with log probabilities", parseModelFormat},
		{modelKeyEnvKey, h.defaultKeyEnv(), "the name of the environment variable that holds the model's key; empty sends no key", parseModelKeyEnv},
	}
}

// Settings lists every setting. Values are as saved, even bad ones, so that the user can see them.
func (h *Host) Settings() []Setting {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	_ = h.reload() // a file broken since Open leaves the values last read
	var settings []Setting
	for _, d := range h.definitions() {
		settings = append(settings, Setting{d.key, h.valueOf(d), d.fallback, d.doc})
	}
	return settings
}

// Setting gives one setting's value as saved, or else its default.
func (h *Host) Setting(key string) (string, error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if err := h.reload(); err != nil {
		return "", err
	}
	d, err := h.define(key)
	if err != nil {
		return "", err
	}
	return h.valueOf(d), nil
}

func (h *Host) valueOf(d definition) string {
	value := cmp.Or(h.saved.Text(d.key), d.fallback)
	if _, err := d.encode(value); err != nil && d.key == modelKeyEnvKey {
		return "(not a variable's name)" // it may be the key itself, put there by hand
	}
	return value
}

// SetSetting checks and saves a value; "" restores the default. A new store applies from the next [Open].
func (h *Host) SetSetting(key, value string) error {
	h.mutex.Lock()
	d, err := h.define(key)
	h.mutex.Unlock()
	if err != nil {
		return err
	}
	encoded, err := d.encode(strings.TrimSpace(value))
	if err != nil {
		return err
	}
	if h.noFolder != nil {
		return h.noFolder
	}
	if err := machine.ChangeSetting(h.settingsPath(), d.key, encoded); err != nil || d.key != runEstimatesKey {
		return err
	}
	return h.forgetTaskText()
}

func (d definition) encode(text string) (json.RawMessage, error) {
	if text == "" {
		return nil, nil
	}
	value, err := d.parse(text)
	if err != nil {
		return nil, err
	}
	return json.Marshal(value)
}

// define finds a setting, also when it is spelled like a flag or like its neighbours.
func (h *Host) define(key string) (definition, error) {
	var keys []string
	bare := strings.NewReplacer("-", "", "_", "").Replace
	for _, d := range h.definitions() {
		if strings.EqualFold(bare(key), bare(d.key)) {
			return d, nil
		}
		keys = append(keys, d.key)
	}
	return definition{}, fmt.Errorf("there is no setting %q; the settings are %s", key, strings.Join(keys, ", "))
}

func (h *Host) settingsPath() string { return filepath.Join(h.folder, "settings.json") }

func (h *Host) reload() error {
	if h.noFolder != nil {
		return nil
	}
	saved, err := machine.ReadSettings(h.settingsPath())
	if err == nil {
		h.saved = saved
	}
	return err
}

func parseStore(text string) (any, error) {
	path, err := machine.Absolute(text)
	if info, statErr := os.Stat(path); statErr == nil && info.IsDir() {
		return nil, fmt.Errorf("store must name a file, and %s is a folder; try %s", path, filepath.Join(path, "data.db"))
	}
	return path, err
}

func parseTimezone(text string) (any, error) {
	if !machine.IsZoneName(text) {
		return nil, fmt.Errorf("timezone must be an IANA name such as America/New_York or UTC, not %q", text)
	}
	return text, nil
}

func parseKeepRuns(text string) (int, error) {
	keep, err := strconv.Atoi(text)
	if err != nil || keep < 1 || keep > maxKeepRuns {
		return 0, fmt.Errorf("keep_runs must be a whole number from 1 to %d, not %q; set it with, say, `eta config keep_runs 2000`", maxKeepRuns, text)
	}
	return keep, nil
}

// ReadsHistory gives the read_history setting: whether an agent's past runs may be read without being asked for.
func (h *Host) ReadsHistory() (bool, error) {
	setting, err := h.Setting(readHistoryKey)
	if err != nil {
		return false, err
	}
	return parseReadHistory(setting)
}

func parseReadHistory(text string) (bool, error) { return parseSwitch(readHistoryKey, text) }

func parseSwitch(key, text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return false, fmt.Errorf("%s must be true or false, not %q; set it with, say, `eta config %[1]s false`", key, text)
}
