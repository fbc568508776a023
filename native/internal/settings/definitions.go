package settings

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/eta/eta/internal/typed"
	"github.com/eta/eta/native/internal/machine"
)

// The keys of the settings file.
const (
	StoreKey        = "store"
	TimezoneKey     = "timezone"
	RunEstimatesKey = "runEstimates"
	keepRunsKey     = "keep_runs"
	readHistoryKey  = "read_history"
	modelURLKey     = "model_url"
	modelKey        = "model"
	modelFormatKey  = "model_format"
	modelKeyEnvKey  = "model_key_env"
)

const maxKeepRuns = 100_000_000

// definition declares a setting. parse checks typed text and gives the value to save.
type definition struct {
	key, fallback, doc string
	parse              func(text string) (any, error)
}

// definitions needs the saved values because one default depends on another setting.
func (f *File) definitions(saved values) []definition {
	return []definition{{
		key: StoreKey, fallback: f.DefaultStore(), parse: parseStore,
		doc: "the file that holds the runs",
	}, {
		key: TimezoneKey, parse: parseTimezone,
		doc: "the zone answers are written in, such as Europe/Dublin; empty means this computer's",
	}, {
		key: keepRunsKey, fallback: "2000", parse: untyped(parseKeepRuns),
		doc: "how many runs each lane keeps, the latest first",
	}, {
		key: readHistoryKey, fallback: "true", parse: untyped(ParseReadHistory),
		doc: "whether past runs are read from Hermes's history, and at install from Claude Code's and Codex's",
	}, {
		key: RunEstimatesKey, fallback: "false", parse: untyped(parseRunEstimates),
		doc: "whether live runs ask a decision model, which is sent their task text",
	}, {
		key: modelURLKey, fallback: defaultModelURL, parse: parseModelURL,
		doc: "the whole URL that the model's questions are posted to",
	}, {
		key: modelKey, fallback: defaultModel, parse: anyText,
		doc: "the model's name",
	}, {
		key: modelFormatKey, fallback: "systemone", parse: parseModelFormat,
		doc: "what that URL speaks: systemone, or chat for chat completions with log probabilities",
	}, {
		key: modelKeyEnvKey, fallback: defaultKeyEnv(saved), parse: parseModelKeyEnv,
		doc: "the name of the environment variable that holds the model's key; empty sends no key",
	}}
}

// define finds a setting, also when it is spelled like a flag or like its neighbours.
func (f *File) define(key string, saved values) (definition, error) {
	var keys []string
	bare := strings.NewReplacer("-", "", "_", "").Replace
	for _, d := range f.definitions(saved) {
		if strings.EqualFold(bare(key), bare(d.key)) {
			return d, nil
		}
		keys = append(keys, d.key)
	}
	return definition{}, fmt.Errorf("there is no setting %q; the settings are %s", key, strings.Join(keys, ", "))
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

func (d definition) value(saved values) string { return cmp.Or(saved.text(d.key), d.fallback) }

func (d definition) shownValue(saved values) string {
	value := d.value(saved)
	if d.key != modelKeyEnvKey {
		return value
	}
	if _, err := d.encode(value); err != nil {
		return "(not a variable's name)" // it may be the key itself, put there by hand
	}
	return value
}

func untyped[T any](parse func(string) (T, error)) func(string) (any, error) {
	return func(text string) (any, error) { return parse(text) }
}

func anyText(text string) (any, error) { return text, nil }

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
		const fix = "set it with, say, `eta config keep_runs 2000`"
		return 0, fmt.Errorf("keep_runs must be a whole number from 1 to %d, not %q; %s", maxKeepRuns, text, fix)
	}
	return keep, nil
}

// ParseReadHistory reads a value of read_history.
func ParseReadHistory(text string) (bool, error) { return parseSwitch(readHistoryKey, text) }

func parseRunEstimates(text string) (bool, error) { return parseSwitch(RunEstimatesKey, text) }

func parseSwitch(key, text string) (bool, error) {
	on, ok := typed.Boolean(text)
	if !ok {
		return false, fmt.Errorf("%s must be true or false, not %q; set it with, say, `eta config %[1]s false`", key, text)
	}
	return on, nil
}
