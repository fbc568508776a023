package native

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strings"

	"github.com/eta/eta/core"
	"github.com/eta/eta/native/internal/model"
)

const (
	runEstimatesKey = "runEstimates"
	modelURLKey     = "model_url"
	modelKey        = "model"
	modelFormatKey  = "model_format"
	modelKeyEnvKey  = "model_key_env"

	defaultModelURL = "https://api.typesafe.ai/v1/systemone"
	defaultModel    = "jev-latest"
)

// modelSettings is one reading of the settings, so that a key never meets another moment's URL.
type modelSettings struct {
	on                        bool
	url, name, format, keyEnv string
}

// readModelSettings leaves the model off unless all of its settings are sound.
func (h *Host) readModelSettings() (modelSettings, error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if err := h.reload(); err != nil {
		return modelSettings{}, err
	}
	var settings modelSettings
	texts := map[string]*string{modelURLKey: &settings.url, modelKey: &settings.name, modelFormatKey: &settings.format, modelKeyEnvKey: &settings.keyEnv}
	on, err := parseSwitch(runEstimatesKey, cmp.Or(h.saved.Text(runEstimatesKey), "false"))
	if !on {
		return modelSettings{}, err
	}
	for _, d := range h.definitions() {
		if text := cmp.Or(h.saved.Text(d.key), d.fallback); texts[d.key] != nil && text != "" {
			value, err := d.parse(text)
			if err != nil {
				return modelSettings{}, err
			}
			*texts[d.key] = fmt.Sprint(value)
		}
	}
	settings.on = true
	return settings, nil
}

// defaultKeyEnv offers TypeSafe's key to TypeSafe alone.
func (h *Host) defaultKeyEnv() string {
	if cmp.Or(h.saved.Text(modelURLKey), defaultModelURL) == defaultModelURL {
		return "TYPESAFE_API_KEY"
	}
	return ""
}

func (s modelSettings) key() (string, error) {
	key := strings.TrimSpace(os.Getenv(s.keyEnv))
	if s.keyEnv != "" && key == "" {
		return "", fmt.Errorf("%s is not set; export the model's key in it, where the agent starts", s.keyEnv)
	}
	if strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", fmt.Errorf("%s holds a space or another character that no key has; put the key alone in it", s.keyEnv)
	}
	return key, nil
}

// AskModel posts one question to the decision model and applies the reply to its run. A call that
// fails is a reply like any other, and no error. Nothing is sent once the model has been turned off.
func (h *Host) AskModel(ctx context.Context, ask core.ModelAsk) error {
	settings, err := h.readModelSettings()
	if !settings.on {
		return err
	}
	var reply model.Reply
	if key, err := settings.key(); err != nil {
		reply = model.Reply{Failure: "auth", Body: err.Error()}
	} else {
		reply = model.Post(ctx, settings.url, key, ask.Body)
	}
	_, err = h.Live(core.LiveEvent{
		Type: "model", SessionID: ask.SessionID, RunID: ask.RunID, Ask: ask.Ask,
		Status: reply.Status, Body: reply.Body, Failure: reply.Failure,
	})
	return err
}

func (h *Host) handOn(ask core.ModelAsk) {
	if h.options.Ask != nil {
		h.options.Ask(ask)
		return
	}
	go func() { _ = h.AskModel(context.Background(), ask) }() // the next trigger asks again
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
		return nil, errors.New("model_url must not hold a password or key, as it is stored; put the key in a variable and name that in model_key_env")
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
		return nil, errors.New("model_key_env takes a variable's name in capitals, never the key itself; export the key, then run, say, `eta config model_key_env OPENROUTER_API_KEY`")
	}
	return name, nil
}
