package settings

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strings"
)

const (
	defaultModelURL = "https://api.typesafe.ai/v1/systemone"
	defaultModel    = "jev-latest"
)

// Model is one reading of the decision model's settings. Reading them together ensures that a key is
// sent only to the URL that it was set for.
type Model struct {
	On                        bool
	URL, Name, Format, KeyEnv string
}

// Model leaves the model off unless all of its settings are sound.
func (f *File) Model() (Model, error) {
	if err := f.Load(); err != nil {
		return Model{}, err
	}
	saved := f.lastRead()
	on, err := parseRunEstimates(cmp.Or(saved.text(RunEstimatesKey), "false"))
	if !on {
		return Model{}, err
	}
	model := Model{On: true}
	fields := map[string]*string{
		modelURLKey:    &model.URL,
		modelKey:       &model.Name,
		modelFormatKey: &model.Format,
		modelKeyEnvKey: &model.KeyEnv,
	}
	for _, d := range f.definitions(saved) {
		field, text := fields[d.key], d.value(saved)
		if field == nil || text == "" {
			continue
		}
		value, err := d.parse(text)
		if err != nil {
			return Model{}, err
		}
		*field = fmt.Sprint(value)
	}
	return model, nil
}

// defaultKeyEnv offers TypeSafe's key to TypeSafe alone.
func defaultKeyEnv(saved values) string {
	if cmp.Or(saved.text(modelURLKey), defaultModelURL) == defaultModelURL {
		return "TYPESAFE_API_KEY"
	}
	return ""
}

// Key reads the key from the environment. It is empty when none is to be sent.
func (m Model) Key() (string, error) {
	key := strings.TrimSpace(os.Getenv(m.KeyEnv))
	if m.KeyEnv != "" && key == "" {
		return "", fmt.Errorf("%s is not set; export the model's key in it, where the agent starts", m.KeyEnv)
	}
	if strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", fmt.Errorf("%s holds a space or another character that no key has; put the key alone in it", m.KeyEnv)
	}
	return key, nil
}

// parseModelURL does not repeat what it refuses, which may hold a key.
func parseModelURL(text string) (any, error) {
	address, err := url.Parse(text)
	if err != nil || address.Scheme != "https" && address.Scheme != "http" || address.Hostname() == "" {
		return nil, errors.New("model_url must be a whole http or https URL; try one like http://localhost:8080/v1/chat/completions")
	}
	hasKey := address.User != nil
	for name := range address.Query() {
		name = strings.ToLower(name)
		hasKey = hasKey || strings.HasSuffix(name, "key") || strings.HasSuffix(name, "token")
	}
	if hasKey {
		return nil, errors.New("model_url must not hold a password or key, as it is stored; " +
			"put the key in a variable and name that in model_key_env")
	}
	return text, nil
}

func parseModelFormat(text string) (any, error) {
	if format := strings.ToLower(text); format == "systemone" || format == "chat" {
		return format, nil
	}
	return nil, fmt.Errorf("model_format must be systemone or chat, not %q; set it with, say, `eta config model_format chat`", text)
}

// parseModelKeyEnv tells a name from a key by its short words in capitals, and never repeats a refused value.
func parseModelKeyEnv(text string) (any, error) {
	name := strings.TrimPrefix(text, "$")
	if ok, _ := regexp.MatchString(`^[A-Z][A-Z0-9]{0,15}(_[A-Z0-9]{1,16}){0,7}$`, name); !ok {
		return nil, errors.New("model_key_env takes a variable's name in capitals, never the key itself; " +
			"export the key, then run, say, `eta config model_key_env OPENROUTER_API_KEY`")
	}
	return name, nil
}
