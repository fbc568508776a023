package hermes

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/eta/eta/hostabi"
)

var reference = regexp.MustCompile(`\$\{[^}]+\}`)

// Config is what eta takes from a home's config.yaml.
type Config struct {
	// Timezone is Hermes's own zone and PluginTimezone the eta plugin's. Either may be empty.
	Timezone, PluginTimezone string
	// ReadHistory is the plugin's read_history setting, which is on by default.
	ReadHistory bool
	// Enabled and Disabled name plugins.
	Enabled, Disabled []string
	// Dispatch lacks the memory and the profiles, which the file does not hold.
	Dispatch   hostabi.Dispatch
	Delegation Delegation
}

// PluginEnabled reports whether Hermes would load the eta plugin.
func (c Config) PluginEnabled() bool {
	return slices.Contains(c.Enabled, "eta") && !slices.Contains(c.Disabled, "eta")
}

// ConfigPath gives the file that [Home.Config] reads.
func (h Home) ConfigPath() string { return filepath.Join(h.Path, "config.yaml") }

// Config reads config.yaml. A missing file gives the defaults, and one that cannot be parsed an error.
func (h Home) Config() (Config, error) {
	data, err := os.ReadFile(h.ConfigPath())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Config{}, fmt.Errorf("cannot read Hermes's settings (%w); make that file readable", err)
	}
	// Nodes, not structs: Hermes lets a key repeat, and a key that eta does not need may hold anything.
	var document yaml.Node
	if err := yaml.Unmarshal(data, &document); err != nil {
		return Config{}, fmt.Errorf("%s is not valid YAML (%s); correct it", h.ConfigPath(), strings.TrimPrefix(err.Error(), "yaml: "))
	}
	var top node
	if len(document.Content) > 0 {
		top = nodeOf(document.Content[0])
	}
	if top.Kind != yaml.MappingNode && !top.unset() {
		return Config{}, fmt.Errorf("%s does not hold `key: value` settings; correct it", h.ConfigPath())
	}
	return configOf(top), nil
}

func configOf(top node) Config {
	plugins := top.get("plugins")
	entry := plugins.get("entries").get("eta")
	setting := func(key string) string {
		if value := entry.get("settings").get(key); value.Kind != 0 {
			return value.text()
		}
		return entry.get("config").get(key).text()
	}
	return Config{
		Timezone:       top.get("timezone").text(),
		PluginTimezone: setting("timezone"),
		ReadHistory:    !isOff(setting("read_history")),
		Enabled:        plugins.get("enabled").list(),
		Disabled:       plugins.get("disabled").list(),
		Delegation:     readDelegation(top.get("delegation")),
		Dispatch:       readDispatch(top.get("kanban")),
	}
}

func isOn(text string) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(text))
}

func isOff(text string) bool {
	return slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(text))
}

// node is a YAML value. The zero node stands for a key that is not there.
type node struct{ yaml.Node }

func nodeOf(n *yaml.Node) node { return node{*cmp.Or(n.Alias, n)} }

func (n node) get(key string) node { return n.find(key, map[*yaml.Node]bool{}) }

// find gives a key's last value, or else its value in a mapping that `<<` merges in. A mapping may be
// merged many times, even into itself, so each is searched once; searched knows it by its first key.
func (n node) find(key string, searched map[*yaml.Node]bool) node {
	if n.Kind != yaml.MappingNode || len(n.Content) == 0 || searched[n.Content[0]] {
		return node{}
	}
	searched[n.Content[0]] = true
	var found node
	for pair := range slices.Chunk(n.Content, 2) {
		switch value := nodeOf(pair[1]); pair[0].Value {
		case key:
			found = value
		case "<<":
			for _, merged := range value.items() {
				if found.Kind == 0 {
					found = merged.find(key, searched)
				}
			}
		}
	}
	return found
}

// keys lists a mapping's keys, those merged in too, in order and each once.
func (n node) keys() []string {
	var keys []string
	searched := map[*yaml.Node]bool{}
	for next := []node{n}; len(next) > 0; next = next[1:] {
		mapping := next[0]
		if mapping.Kind != yaml.MappingNode || len(mapping.Content) == 0 || searched[mapping.Content[0]] {
			continue
		}
		searched[mapping.Content[0]] = true
		for pair := range slices.Chunk(mapping.Content, 2) {
			if pair[0].Value == "<<" {
				next = append(next, nodeOf(pair[1]).items()...)
			} else {
				keys = append(keys, pair[0].Value)
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// items gives a list's values, or else the node alone.
func (n node) items() []node {
	if n.Kind != yaml.SequenceNode {
		return []node{n}
	}
	items := make([]node, len(n.Content))
	for i, item := range n.Content {
		items[i] = nodeOf(item)
	}
	return items
}

func (n node) list() []string {
	var texts []string
	for _, item := range n.items() {
		if !item.unset() {
			texts = append(texts, item.text())
		}
	}
	return texts
}

func (n node) unset() bool { return n.Kind == 0 || n.Kind == yaml.ScalarNode && n.text() == "" }

// text gives a scalar, quoted or not, with each ${VARIABLE} that is set filled in.
func (n node) text() string {
	if n.Kind != yaml.ScalarNode || n.Tag == "!!null" {
		return ""
	}
	return strings.TrimSpace(reference.ReplaceAllStringFunc(n.Value, func(match string) string {
		return cmp.Or(os.Getenv(match[2:len(match)-1]), match)
	}))
}
